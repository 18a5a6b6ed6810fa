package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.object.Address;
import dev.irmill.codegen.object.DataSink;
import dev.irmill.codegen.object.Initializer;
import dev.irmill.ir.Alias;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The variables of a module that live in global memory, with their contents. */
public final class ModuleData {
    /** The alignment at which a loader places segments. */
    static final int PAGE = 4096;

    private static final long LARGEST_CONTENTS = 1 << 30;

    /** Where a variable goes. The name is the section's. */
    enum Home {
        RODATA,
        DATA,
        BSS
    }

    /** Eight bytes that the loader fills with an address. */
    record Pointer(int offset, Symbol target, long addend) {}

    /** One variable. In {@link Home#BSS} it has no bytes. */
    record Item(
            Symbol symbol, String name, Home home, long alignment, long size, ByteSink bytes, List<Pointer> pointers) {
        boolean isExported() {
            return ModuleData.isExported(symbol.global());
        }
    }

    /** An exported alias of a variable, or of a part of one. */
    record Synonym(String name, Item item, long offset, long size) {}

    private final Map<Symbol, Item> items = new LinkedHashMap<>();

    /** The names of the functions that are no kernels. Their symbols are local. */
    private final Map<Symbol, String> functions = new HashMap<>();

    private final List<Synonym> synonyms = new ArrayList<>();
    private final Refusals refusals;

    public ModuleData(IrModule module, Refusals refusals) {
        this.refusals = refusals;
        for (Function function : module.definitions()) {
            if (!Kernels.isKernel(function)) {
                boolean plain = function.name().matches("[A-Za-z_][\\w.]*");
                functions.put(function.symbol(), plain ? function.name() : "function." + functions.size() + ".local");
            }
        }
        for (GlobalVariable variable : module.variables()) {
            Constant initializer = variable.initializer();
            if (variable.name().matches("llvm\\.global_[cd]tors")
                    && variable.valueType().elementCount() > 0) {
                refusals.add("a constructor or destructor", variable, "");
            }
            if (initializer != null && !variable.name().startsWith("llvm.") && isInGlobalMemory(variable.symbol())) {
                try {
                    items.put(variable.symbol(), read(variable, initializer, module.layout()));
                } catch (CompileException refusal) {
                    refusals.add(refusal);
                }
            }
        }
        for (Alias alias : module.aliases()) {
            if (isExported(alias)) {
                addSynonym(alias, module.layout());
            }
        }
    }

    private static boolean isExported(Global global) {
        return !global.linkage().isLocal() && global.visibility() != Global.Visibility.HIDDEN;
    }

    /** Other aliases need no symbol: a runtime looks up only variables, and kernels by their descriptors. */
    private void addSynonym(Alias alias, DataLayout layout) {
        long offset = 0;
        Global named = alias;
        while (named instanceof Alias link) {
            Address address = Address.of(new FlatConstants(alias, refusals).withoutCasts(link.target()), layout);
            if (address == null || !(address.base() instanceof Symbol base)) {
                return;
            }
            offset += address.offset();
            named = base.global();
        }
        Item item = items.get(named.symbol());
        if (item != null) {
            long size = alias.valueType().isSized() ? layout.allocSize(alias.valueType()) : 0;
            synonyms.add(new Synonym(alias.name(), item, offset, size));
        }
    }

    List<Synonym> synonyms() {
        return synonyms;
    }

    private static boolean isInGlobalMemory(Symbol symbol) {
        Space space = Space.of(symbol.type());
        return space != null
                && !space.isSegment()
                && symbol.asVariable() != null
                && !symbol.global().isDeclaration();
    }

    private Item read(GlobalVariable variable, Constant initializer, DataLayout layout) {
        long alignment =
                variable.alignment() > 0 ? variable.alignment() : layout.preferredAlignment(variable.valueType());
        long size = layout.allocSize(variable.valueType());
        if (alignment > PAGE) {
            refusals.add("an alignment above " + PAGE, variable, "");
        }
        if (size < 0 || size > LARGEST_CONTENTS) {
            throw CompileException.limit(variable + " is larger than 1 GB");
        }
        Contents contents = new Contents(variable);
        Home home = Home.BSS;
        if (variable.isConstant() || !Initializer.isBlank(initializer)) {
            Initializer.write(new FlatConstants(variable, refusals).withoutCasts(initializer), layout, contents);
            home = variable.isConstant() && contents.pointers.isEmpty() ? Home.RODATA : Home.DATA;
        }
        // A local symbol gets a name that any assembler takes, and that no other can have.
        boolean plain = variable.name().matches("[A-Za-z_][\\w.]*")
                || !variable.linkage().isLocal();
        String name = plain && !variable.name().isEmpty() ? variable.name() : ".Ldata" + items.size();
        return new Item(variable.symbol(), name, home, alignment, size, contents.bytes, contents.pointers);
    }

    List<Item> in(Home home) {
        return items.values().stream().filter(item -> item.home == home).toList();
    }

    String nameOf(KernelCode code) {
        return functions.getOrDefault(code.kernel().kernel().symbol(), code.name());
    }

    String nameOf(Symbol symbol) {
        String function = functions.get(symbol);
        if (function != null) {
            return function;
        }
        Item item = items.get(symbol);
        if (item == null) {
            throw CompileException.unsupported("the address", symbol.global());
        }
        return item.name;
    }

    private final class Contents implements DataSink {
        private final GlobalVariable variable;
        private final ByteSink bytes = new ByteSink();
        private final List<Pointer> pointers = new ArrayList<>();

        Contents(GlobalVariable variable) {
            this.variable = variable;
        }

        @Override
        public void bytes(byte[] more) {
            bytes.bytes(more);
        }

        @Override
        public void integer(long value, int size) {
            bytes.integer(value, size);
        }

        @Override
        public void zeros(long count) {
            bytes.fill(0, count);
        }

        @Override
        public void address(Address address, int size) {
            if (!(address.base() instanceof Symbol target)
                    || !(isInGlobalMemory(target) || functions.containsKey(target))
                    || address.minus() != null
                    || size != Long.BYTES) {
                refusals.add("an initializer with the address of " + address.base(), variable, "");
                zeros(size);
                return;
            }
            pointers.add(new Pointer(bytes.size(), target, address.offset()));
            bytes.u64(0);
        }
    }
}
