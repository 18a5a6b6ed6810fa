package dev.irmill.opt;

import dev.irmill.ir.Function;
import java.util.SortedMap;

/** How a running {@link ModulePass} gets its changes into the log. */
public final class ModuleContext {
    private final PassRunner runner;
    private final Step step;
    private final RuleCounts rules = new RuleCounts();

    ModuleContext(PassRunner runner, Step step) {
        this.runner = runner;
        this.step = step;
    }

    /** Changes one function as part of this pass. */
    public void change(Function function, FunctionPass change) {
        runner.apply(step, change, function);
    }

    /** Counts a change to the module's variables or declarations. */
    public void fired(String rule) {
        rules.add(rule);
    }

    SortedMap<String, Integer> takeRules() {
        return rules.take();
    }
}
