package dev.irmill.codegen.object;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Alias;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a module's functions, variables, aliases and constructor lists to an assembler. */
final class ModuleWriter implements DataSink {
    private static final int DEFAULT_PRIORITY = 65_535;
    private static final int VECTOR_ALIGNMENT = 16;
    private static final byte NOP = (byte) 0x90;

    private final IrModule module;
    private final Map<Function, FunctionCode> codes;
    private final Labels labels;
    private final Sections sections;
    private final Assembler out;
    private final ExceptionTables exceptions;
    private final Refusals refusals;

    ModuleWriter(
            IrModule module,
            Map<Function, FunctionCode> codes,
            Labels labels,
            Sections sections,
            Assembler out,
            Refusals refusals) {
        this.refusals = refusals;
        this.module = module;
        this.codes = codes;
        this.labels = labels;
        this.sections = sections;
        this.out = out;
        this.exceptions = new ExceptionTables(labels, sections, out);
    }

    void write(String moduleLevelText, SourceLines source) {
        List<Global> defined = new ArrayList<>(module.functions());
        defined.addAll(module.variables());
        defined.addAll(module.aliases());
        defined.removeIf(global -> !labels.isDefined(global) && !isSpecial(global));
        for (Global global : defined) {
            if (sections.isPlacedByName(global) && !isSpecial(global) && !(global instanceof Alias)) {
                // Settles the flags of sections that several globals name. What it refuses is met again below.
                attempt(global, new Refusals(), () -> sections.of(global, 1));
            }
        }
        out.moduleLevel(moduleLevelText);
        List<PlacedCode> functions = new ArrayList<>();
        for (Global global : defined) {
            attempt(global, refusals, () -> write(global, functions));
        }
        exceptions.writeCells();
        StackMapSection.write(functions, labels, sections, out);
        if (refusals.isEmpty()) {
            new DebugSections(labels, sections, out, source).write(module, functions);
        }
        labels.undefined().forEach(out::declare);
        new ModuleNotes(module, sections, out).write();
    }

    private void write(Global global, List<PlacedCode> functions) {
        if (global instanceof Function function) {
            functions.add(writeFunction(Objects.requireNonNull(codes.get(function))));
        } else if (global instanceof Alias alias) {
            writeAlias(alias);
        } else if (isSpecial(global)) {
            writeSpecial((GlobalVariable) global);
        } else {
            writeVariable((GlobalVariable) global);
        }
    }

    private static void attempt(Global global, Refusals refusals, Runnable work) {
        try {
            work.run();
        } catch (CompileException failure) {
            CompileException.Refused refused = failure.refused();
            if (refused == null) {
                String message = failure.getMessage() + ", in " + global;
                refusals.add(new CompileException(failure.kind(), message, null, failure));
            } else {
                refusals.add(refused.construct(), global, refused.advice());
            }
        }
    }

    private PlacedCode writeFunction(FunctionCode code) {
        Function function = code.function;
        enter(function, Math.max(code.alignment, function.alignment()));
        writePrefix(code);
        Label symbol = define(function);
        Label begin = labels.fresh("func_begin");
        out.define(begin);
        Constant named = function.personality();
        // With a null routine nothing would read a table.
        Constant routine = code.invokes.isEmpty() || named instanceof ConstantZero ? null : named;
        Label personality = routine == null ? null : exceptions.personalityCell(routine, function);
        Label table = routine == null ? null : labels.fresh("exception");
        PlacedCode placed = new PlacedCode(code, symbol, begin, labels.temporary(code.endName()), personality, table);
        out.code(placed);
        for (FunctionCode.Datum datum : code.data) {
            writeDatum(code, datum);
        }
        code.cells.forEach(cell -> writeCell(function, cell));
        if (table != null) {
            exceptions.write(placed, table);
        }
        if (code.patchArea != null) {
            String name = function.attributes().function().string("patchable-function-entry-section");
            out.section(sections.keptWith(function, name == null ? "__patchable_function_entries" : name));
            out.align(Long.BYTES);
            out.reference(begin, null, code.patchArea, Long.BYTES);
        }
        return placed;
    }

    /** What stands right before a function's address. */
    private void writePrefix(FunctionCode code) {
        Function function = code.function;
        if (function.prefixData() != null) {
            Initializer.write(function.prefixData(), module.layout(), this);
        }
        if (code.patchArea != null && code.patchArea < 0) {
            byte[] nops = new byte[-code.patchArea];
            Arrays.fill(nops, NOP);
            out.bytes(nops);
        }
        code.typeSignature().forEach(word -> Initializer.write(word, module.layout(), this));
    }

    private void writeDatum(FunctionCode code, FunctionCode.Datum datum) {
        Label label = labels.temporary(datum.name);
        boolean isTable = datum.bytes.length == 0;
        Section usual = isTable
                ? sections.beside(code.function, Sections.Kind.READ_ONLY)
                : sections.constants(datum.bytes.length);
        out.section(sections.near(code.function, usual));
        out.align(isTable ? Integer.BYTES : datum.bytes.length);
        out.define(label);
        out.bytes(datum.bytes);
        for (int target : datum.targets) {
            out.reference(labels.temporary(code.labelName(target)), label, 0, Integer.BYTES);
        }
    }

    private void writeCell(Function function, FunctionCode.Cell cell) {
        Label label = labels.temporary(cell.datum().name);
        Label target = labels.inCode(cell.target());
        if (cell.kind() != FunctionCode.CellKind.DISTANCE) {
            Label address = cell.kind() == FunctionCode.CellKind.ADDRESS ? label : labels.fresh("address");
            Section section = sections.beside(function, Sections.Kind.READ_ONLY_AFTER_RELOCATION);
            writeWord(section, address, labels.of(cell.target()), null);
            target = address;
        }
        if (cell.kind() != FunctionCode.CellKind.ADDRESS) {
            writeWord(sections.of(function, 1), label, target, label);
        }
    }

    private void writeWord(Section section, Label label, Label target, @Nullable Label minus) {
        out.section(section);
        out.align(Long.BYTES);
        out.define(label);
        out.reference(target, minus, 0, Long.BYTES);
    }

    private void enter(Global global, long alignment) {
        out.section(sections.of(global, alignment));
        out.declare(labels.of(global.symbol()));
        out.align(alignment);
    }

    /** Defines a global's labels at the current position. */
    private Label define(Global global) {
        Label label = labels.of(global.symbol());
        out.define(label);
        Label twin = labels.inCode(global.symbol());
        if (twin != label) {
            out.define(twin);
        }
        return label;
    }

    private void writeVariable(GlobalVariable variable) {
        DataLayout layout = module.layout();
        long size = layout.allocSize(variable.valueType());
        long alignment = variable.alignment();
        if (alignment == 0) {
            alignment = layout.preferredAlignment(variable.valueType());
            alignment = size > VECTOR_ALIGNMENT ? Math.max(alignment, VECTOR_ALIGNMENT) : alignment;
        }
        if (variable.linkage() == Linkage.COMMON && variable.threadLocal() == Global.ThreadLocalMode.NONE) {
            out.common(labels.of(variable.symbol()), Math.max(1, size), alignment);
            return;
        }
        enter(variable, alignment);
        Label label = define(variable);
        Initializer.write(Objects.requireNonNull(variable.initializer()), layout, this);
        out.size(label, size);
    }

    private void writeAlias(Alias alias) {
        long offset = 0;
        Global target = alias;
        do {
            Address address = Address.of(((Alias) target).target(), module.layout());
            if (address == null || address.minus() != null || !(address.base() instanceof Symbol base)) {
                throw CompileException.unsupported("an alias of what is not a symbol plus an offset", alias);
            }
            offset += address.offset();
            target = base.global();
            // Another name for an ifunc is an ifunc with the same resolver.
        } while (target instanceof Alias next && (!next.isIfunc() || (!alias.isIfunc() && alias.isResolvedByLoader())));
        if (!labels.isDefined(target) || target instanceof Alias) {
            throw CompileException.unsupported("an alias of a declaration, or into an ifunc", alias);
        }
        Label label = labels.of(alias.symbol());
        out.declare(label);
        out.equate(label, labels.of(target.symbol()), offset);
        Label twin = labels.inCode(alias.symbol());
        if (twin != label) {
            out.equate(twin, labels.of(target.symbol()), offset);
        }
        if (alias.valueType().isSized()) {
            out.size(label, module.layout().allocSize(alias.valueType()));
        }
    }

    private static boolean isSpecial(Global global) {
        return global instanceof GlobalVariable
                && (global.linkage() == Linkage.APPENDING || "llvm.metadata".equals(global.section()));
    }

    private void writeSpecial(GlobalVariable variable) {
        switch (variable.name()) {
            case "llvm.global_ctors" -> writeCallbacks(variable, Sections.Kind.CONSTRUCTORS);
            case "llvm.global_dtors" -> writeCallbacks(variable, Sections.Kind.DESTRUCTORS);
            case "llvm.used", "llvm.compiler.used", "llvm.global.annotations" -> {}
            default -> {
                if (!"llvm.metadata".equals(variable.section())) {
                    throw CompileException.unsupported("appending linkage", variable);
                }
            }
        }
    }

    /** Each entry is a priority, a function, and perhaps a global that the entry is dropped with. */
    private void writeCallbacks(GlobalVariable list, Sections.Kind kind) {
        Constant entries = list.initializer();
        for (Constant entry : entries == null ? List.<Constant>of() : entries.operands()) {
            Constant function = Objects.requireNonNull(entry.element(1));
            if (function.isZero()) {
                break;
            }
            Section.Group group = null;
            if (entry.type().elementCount() > 2 && entry.element(2) instanceof Symbol key) {
                if (!labels.isDefined(key.global())) {
                    continue;
                }
                group = sections.groupOf(key.global());
            }
            long priority = entry.element(0) instanceof ConstantInt number ? number.unsigned() : DEFAULT_PRIORITY;
            String suffix = priority >= DEFAULT_PRIORITY ? "" : String.format(Locale.ROOT, ".%05d", priority);
            out.section(sections.get(kind, suffix, group));
            out.align(Long.BYTES);
            Initializer.write(function, module.layout(), this);
        }
    }

    @Override
    public void bytes(byte[] bytes) {
        out.bytes(bytes);
    }

    @Override
    public void integer(long value, int size) {
        out.integer(value, size);
    }

    @Override
    public void zeros(long count) {
        out.zeros(count);
    }

    @Override
    public void address(Address address, int size) {
        Constant base = Objects.requireNonNull(address.base());
        Constant minus = address.minus();
        if (minus == null) {
            out.reference(labels.of(base), null, address.offset(), size);
        } else if (size == Integer.BYTES && isPreemptibleFunction(base)) {
            out.linkageReference(labels.of(base), labels.of(minus), address.offset());
        } else {
            out.reference(labels.inCode(base), labels.of(minus), address.offset(), size);
        }
    }

    private static boolean isPreemptibleFunction(Constant constant) {
        return constant instanceof Symbol symbol
                && symbol.global() instanceof Function function
                && !function.isDsoLocal();
    }
}
