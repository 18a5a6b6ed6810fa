package dev.irmill.codegen.variables;

import dev.irmill.codegen.dwarf.Scope;
import java.util.ArrayList;
import java.util.List;

/** A source variable, in one inlined copy of its function. */
final class Tracked {
    final Scope.Whereabouts whereabouts;

    /** The addresses of its parts that are in memory and never hidden. They hold wherever their records stand. */
    final List<Binding> permanent = new ArrayList<>(0);

    /** The last block, in reverse post-order, with code in its scope. */
    int lastBlock = -1;

    /** Whether it is wholly at one address in the frame, so that nothing needs to be followed. */
    boolean isAtHome;

    /** Its place among the function's variables. */
    private final int number;

    Tracked(Scope.Whereabouts whereabouts, int number) {
        this.whereabouts = whereabouts;
        this.number = number;
    }

    @Override
    public int hashCode() {
        return number;
    }
}
