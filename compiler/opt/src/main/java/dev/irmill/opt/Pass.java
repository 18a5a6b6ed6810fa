package dev.irmill.opt;

import dev.irmill.ir.IrModule;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.ModulePass;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A row of the pass table: a name, and a pass of one of two sorts.
 *
 * @param option what stands in angle brackets after the name; empty for nothing
 * @param required whether it also runs on {@code optnone} functions and past a bisection limit
 * @param keeps the analyses that are still true after it has changed a function, unless it edited a block or an edge
 * @param concerns false for a module in which it can have no work, and is left out
 */
record Pass(
        String name,
        String option,
        Scope scope,
        boolean required,
        List<Analysis<?>> keeps,
        @Nullable FunctionPass onFunction,
        @Nullable ModulePass onModule,
        Predicate<IrModule> concerns) {
    /** The option of any function pass that makes it visit only the functions for which a pass asked for that. */
    static final String CLEANUP = "cleanup";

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
        return new Pass(name, "", Scope.FUNCTION, false, List.of(), pass, null, module -> true);
    }

    static Pass bottomUp(String name, Scope scope, FunctionPass pass) {
        return new Pass(name, "", scope, false, List.of(), pass, null, module -> true);
    }

    static Pass module(String name, ModulePass pass) {
        return new Pass(name, "", Scope.MODULE, false, List.of(), null, pass, module -> true);
    }

    /** A module pass that replaces what no back end takes. */
    static Pass lowering(String name, ModulePass pass, Predicate<IrModule> concerns) {
        return new Pass(name, "", Scope.MODULE, true, List.of(), null, pass, concerns);
    }

    Pass withOption(String given) {
        return new Pass(name, given, scope, required, keeps, onFunction, onModule, concerns);
    }

    boolean isCleanup() {
        return option.equals(CLEANUP);
    }

    String spelling() {
        return option.isEmpty() ? name : name + "<" + option + ">";
    }

    Pass asRequired() {
        return new Pass(name, option, scope, true, keeps, onFunction, onModule, concerns);
    }

    Pass keeping(List<Analysis<?>> analyses) {
        return new Pass(name, option, scope, required, analyses, onFunction, onModule, concerns);
    }
}
