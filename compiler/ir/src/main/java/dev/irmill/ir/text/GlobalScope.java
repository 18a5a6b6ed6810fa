package dev.irmill.ir.text;

import dev.irmill.ir.Comdat;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Names;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The names that start with {@code @} or {@code $}. Each may be used before it is defined. */
final class GlobalScope {
    private final Lexer lexer;
    private final IrModule module;

    /** What has been used and not yet defined, each with the offset of a use. */
    private final Map<Symbol, Use> undefined = new LinkedHashMap<>();

    private final Map<String, Integer> undefinedComdats = new LinkedHashMap<>();
    private final Set<String> definedComdats = new HashSet<>();
    private int nextNumber;

    private record Use(Word name, int offset, boolean onlyCalled) {}

    GlobalScope(Lexer lexer, IrModule module) {
        this.lexer = lexer;
        this.module = module;
    }

    /** The symbol of a name that is used with this type. */
    Symbol use(Word name, Type type, int offset, boolean called) {
        Symbol symbol = name.symbol;
        if (symbol == null) {
            if (!(type instanceof PointerType pointer)) {
                throw lexer.error(offset, "@" + name + " is an address, but is used as " + type);
            }
            symbol = new Symbol(pointer, name.name());
            name.symbol = symbol;
            undefined.put(symbol, new Use(name, offset, called));
        } else if (symbol.type() != type) {
            throw lexer.error(offset, "@" + name + " has type " + symbol.type() + ", but is used as " + type);
        } else if (!called && !symbol.isBound() && symbol.toString().startsWith("@llvm.")) {
            undefined.put(symbol, new Use(name, offset, false));
        }
        return symbol;
    }

    /** The symbol that a definition is about to bind. A global with no name takes the next number. */
    Symbol define(Word written, PointerType type, int offset) {
        Word name = written.number < 0 && written.text.isEmpty() ? lexer.numbered(nextNumber) : written;
        if (name.symbol != null && name.symbol.isBound()) {
            throw lexer.error(offset, "@" + name + " is defined twice");
        }
        if (name.number >= 0) {
            if (name.number < nextNumber) {
                throw lexer.error(offset, "@" + name + " is out of order: expected @" + nextNumber + " or higher");
            }
            nextNumber = name.number + 1;
        }
        if (name.symbol == null) {
            name.symbol = new Symbol(type, name.name());
            return name.symbol;
        }
        Use use = undefined.remove(name.symbol);
        if (use != null && name.symbol.type() != type) {
            throw lexer.error(
                    use.offset(), "@" + name + " has type " + type + ", but is used as " + name.symbol.type());
        }
        return name.symbol;
    }

    Comdat useComdat(String name, int offset) {
        if (!definedComdats.contains(name)) {
            undefinedComdats.putIfAbsent(name, offset);
        }
        return module.comdat(name);
    }

    Comdat defineComdat(String name, int offset) {
        if (!definedComdats.add(name)) {
            throw lexer.error(offset, "$" + Names.display(name) + " is defined twice");
        }
        undefinedComdats.remove(name);
        return module.comdat(name);
    }

    /** Refuses what was never defined, except for intrinsics that are only called; returns whether there are such. */
    boolean finish() {
        undefinedComdats.forEach((name, offset) -> {
            throw lexer.error(offset, "the comdat $" + Names.display(name) + " is not defined");
        });
        for (Use use : undefined.values()) {
            if (!use.onlyCalled() || !use.name().text.startsWith("llvm.")) {
                throw lexer.error(use.offset(), "@" + use.name() + " is not defined");
            }
        }
        return !undefined.isEmpty();
    }
}
