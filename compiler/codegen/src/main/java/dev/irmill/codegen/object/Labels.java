package dev.irmill.codegen.object;

import dev.irmill.ir.Alias;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Global;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The labels of one module, for one output. */
final class Labels {
    private final SymbolNames names;
    private final Map<Function, FunctionCode> codes;
    private final Map<Symbol, Label> globals = new HashMap<>();
    private final Map<String, Label> temporaries = new HashMap<>();
    private final List<Label> undefined = new ArrayList<>();
    private final Map<String, Assembled.Symbol> assembled = new HashMap<>();
    private final Map<String, Label> assemblyOwn = new HashMap<>();
    private int counter;

    Labels(SymbolNames names, Map<Function, FunctionCode> codes, Assembled assembly) {
        assembly.symbols().forEach(symbol -> assembled.put(symbol.name(), symbol));
        this.names = names;
        this.codes = codes;
    }

    /** The label of a {@link Symbol} or a {@link BlockAddress}. */
    Label of(Constant target) {
        if (target instanceof BlockAddress address) {
            String name = names.of(address);
            return name != null ? temporary(name) : inCode(address.function());
        }
        Symbol symbol = (Symbol) target;
        Label label = globals.get(symbol);
        if (label == null) {
            label = describe(symbol.global());
            globals.put(symbol, label);
        }
        return label;
    }

    /** The label by which code refers to a symbol or a block. */
    Label inCode(Constant target) {
        if (target instanceof Symbol symbol && names.hasLocalTwin(symbol.global())) {
            return temporary(names.inCode(symbol.global()));
        }
        return of(target);
    }

    /** The label that assembly means by a name: a global's, one within compiled code, or one of its own. */
    Label named(String name) {
        Global global = names.globalNamed(name);
        if (global != null) {
            return of(global.symbol());
        }
        Assembled.Symbol symbol = assembled.get(name);
        boolean hidden = name.startsWith(Label.TEMPORARY_PREFIX);
        if (hidden && (symbol == null || symbol.definition() == null)) {
            return temporary(name);
        }
        return assemblyOwn.computeIfAbsent(name, key -> {
            Label label = new Label(name);
            label.binding = Elf.STB_GLOBAL;
            applyAssembly(label);
            label.temporary = hidden && label.binding == Elf.STB_LOCAL;
            return label;
        });
    }

    boolean isDefinedByAssembly(String name) {
        Assembled.Symbol symbol = assembled.get(name);
        return symbol != null && symbol.definition() != null;
    }

    /** What assembly says of a symbol holds over what the IR does. What it defines is local unless it says otherwise. */
    private void applyAssembly(Label label) {
        Assembled.Symbol symbol = assembled.get(label.name);
        if (symbol == null) {
            return;
        }
        if (symbol.definition() != null && label.binding == Elf.STB_GLOBAL) {
            label.binding = Elf.STB_LOCAL;
        }
        if (symbol.binding() != null && symbol.binding() != Elf.STB_LOCAL && label.binding != Elf.STB_WEAK) {
            label.binding = symbol.binding();
        }
        label.type = Objects.requireNonNullElse(symbol.type(), label.type);
        label.visibility = Objects.requireNonNullElse(symbol.visibility(), label.visibility);
    }

    Label temporary(String name) {
        return temporaries.computeIfAbsent(name, Label::temporary);
    }

    Label fresh(String purpose) {
        return Label.temporary(Label.TEMPORARY_PREFIX + purpose + "$" + counter++);
    }

    /** The symbols that were asked for and that this module does not define. */
    List<Label> undefined() {
        return undefined;
    }

    boolean isDefined(Global global) {
        if (global instanceof Function function) {
            return codes.containsKey(function) && global.linkage() != Linkage.AVAILABLE_EXTERNALLY;
        }
        return !global.isDeclaration() && global.linkage() != Linkage.AVAILABLE_EXTERNALLY;
    }

    private Label describe(Global global) {
        Label label = new Label(names.of(global));
        Linkage linkage = global.linkage();
        label.temporary = linkage == Linkage.PRIVATE;
        label.binding = switch (linkage) {
            case PRIVATE, INTERNAL -> Elf.STB_LOCAL;
            case LINKONCE, LINKONCE_ODR, WEAK, WEAK_ODR, EXTERN_WEAK -> Elf.STB_WEAK;
            case EXTERNAL, AVAILABLE_EXTERNALLY, COMMON, APPENDING -> Elf.STB_GLOBAL;
        };
        label.visibility = switch (global.visibility()) {
            case DEFAULT -> Elf.STV_DEFAULT;
            case HIDDEN -> Elf.STV_HIDDEN;
            case PROTECTED -> Elf.STV_PROTECTED;
        };
        boolean defined = isDefined(global);
        if (global.threadLocal() != Global.ThreadLocalMode.NONE) {
            label.type = Elf.STT_TLS;
        } else if (global instanceof Alias alias && alias.isResolvedByLoader()) {
            label.type = Elf.STT_GNU_IFUNC;
        } else if (defined) {
            label.type = global.valueType() instanceof FunctionType ? Elf.STT_FUNC : Elf.STT_OBJECT;
        }
        applyAssembly(label);
        if (!defined) {
            undefined.add(label);
        }
        return label;
    }
}
