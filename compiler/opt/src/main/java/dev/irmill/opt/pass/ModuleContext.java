package dev.irmill.opt.pass;

import dev.irmill.ir.Function;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * How a running {@link ModulePass} gets its changes into the log. As a reporter it counts those to the module's
 * variables and declarations.
 */
public final class ModuleContext implements Reporter {
    private final BiConsumer<Function, FunctionPass> runner;
    private final Consumer<Function> enter;
    private final RuleCounts rules = new RuleCounts();

    public ModuleContext(BiConsumer<Function, FunctionPass> runner, Consumer<Function> enter) {
        this.runner = runner;
        this.enter = enter;
    }

    /** Enters a function that the pass has made, and finished, in the log. */
    public void added(Function function) {
        enter.accept(function);
    }

    /** Changes one function as part of this pass. */
    public void change(Function function, FunctionPass change) {
        runner.accept(function, change);
    }

    @Override
    public void fired(RewriteName rewrite) {
        rules.add(rewrite.logName());
    }

    /** The counts by name, for the runner. */
    public SortedMap<String, Integer> takeRules() {
        return rules.take();
    }
}
