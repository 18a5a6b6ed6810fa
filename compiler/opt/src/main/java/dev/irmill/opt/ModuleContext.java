package dev.irmill.opt;

import dev.irmill.ir.Function;
import java.util.SortedMap;
import java.util.TreeMap;

/** How a running {@link ModulePass} gets its changes into the log. */
public final class ModuleContext {
    private final PassRunner runner;
    private final Step step;
    private final SortedMap<String, Integer> rules = new TreeMap<>();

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
        rules.merge(rule, 1, Integer::sum);
    }

    SortedMap<String, Integer> rules() {
        return rules;
    }
}
