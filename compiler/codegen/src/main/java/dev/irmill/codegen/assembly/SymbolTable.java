package dev.irmill.codegen.assembly;

import dev.irmill.codegen.object.Assembled;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The symbols of a module's assembly, in the order in which they were first named. */
final class SymbolTable {
    private final Map<String, AssemblySymbol> named = new LinkedHashMap<>();
    private final Map<Long, AssemblySymbol> behind = new HashMap<>();
    private final Map<Long, AssemblySymbol> ahead = new HashMap<>();
    private int anonymous;

    Collection<AssemblySymbol> all() {
        return named.values();
    }

    @Nullable
    AssemblySymbol find(String name) {
        return named.get(name);
    }

    AssemblySymbol use(String name, Statement place) {
        AssemblySymbol symbol = named.computeIfAbsent(name, key -> new AssemblySymbol(name, place));
        symbol.mentions++;
        return symbol;
    }

    /** A symbol that no text can name. */
    AssemblySymbol fresh(Statement place) {
        return use(Assembled.TEMPORARY_PREFIX + "\0" + anonymous++, place);
    }

    /** The symbol for a definition that nothing may have preceded. */
    AssemblySymbol define(String name, Statement place) {
        AssemblySymbol symbol = use(name, place);
        if (symbol.isDefined()) {
            throw place.error("'" + name + "' is already defined");
        }
        symbol.place = place;
        return symbol;
    }

    /** Makes a name equal an expression from here on. */
    void assign(String name, Expression value, Statement place) {
        AssemblySymbol old = named.get(name);
        if (old != null && old.value != null) {
            AssemblySymbol next = new AssemblySymbol(name, place);
            next.binding = old.binding;
            next.type = old.type;
            next.visibility = old.visibility;
            old.superseded = true;
            named.put(name, next);
        }
        define(name, place).value = value;
    }

    /** The numeric label that comes next, or that came last. */
    AssemblySymbol numeric(long number, boolean forward, Statement place) {
        if (forward) {
            AssemblySymbol awaited = ahead.computeIfAbsent(number, key -> fresh(place));
            awaited.awaitedAs = number + "f";
            return awaited;
        }
        AssemblySymbol last = behind.get(number);
        if (last == null) {
            throw place.error("'" + number + "b' is not defined");
        }
        return last;
    }

    AssemblySymbol defineNumeric(long number, Statement place) {
        AssemblySymbol awaited = ahead.remove(number);
        AssemblySymbol symbol = awaited == null ? fresh(place) : awaited;
        behind.put(number, symbol);
        return symbol;
    }
}
