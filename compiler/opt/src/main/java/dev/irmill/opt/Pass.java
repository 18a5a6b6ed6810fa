package dev.irmill.opt;

import org.jspecify.annotations.Nullable;

/**
 * A row of the pass table: a name, and a pass of one of two sorts.
 *
 * @param required whether it also runs on {@code optnone} functions and past a bisection limit
 */
record Pass(
        String name,
        Scope scope,
        boolean required,
        @Nullable FunctionPass onFunction,
        @Nullable ModulePass onModule) {
    /** What a pass reads and writes, which decides how it is scheduled. */
    enum Scope {
        /** One function. */
        FUNCTION,
        /** One function, reading the bodies of its callees, which are therefore finished first. */
        READS_CALLEES,
        /**
         * One function, changing what its callers see of it. Callees come first, and nothing that can see it runs
         * meanwhile.
         */
        INFORMS_CALLERS,
        MODULE
    }

    static Pass function(String name, FunctionPass pass) {
        return new Pass(name, Scope.FUNCTION, false, pass, null);
    }

    static Pass bottomUp(String name, Scope scope, FunctionPass pass) {
        return new Pass(name, scope, false, pass, null);
    }

    static Pass module(String name, ModulePass pass) {
        return new Pass(name, Scope.MODULE, false, null, pass);
    }

    Pass asRequired() {
        return new Pass(name, scope, true, onFunction, onModule);
    }
}
