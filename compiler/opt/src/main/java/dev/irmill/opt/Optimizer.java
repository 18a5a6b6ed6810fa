package dev.irmill.opt;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.ipo.CallGraph;
import java.util.List;
import java.util.function.Consumer;

/**
 * Takes a module through a pass list.
 *
 * <p>A function goes through consecutive function passes in one go, while it is in the cache, and functions go side by
 * side. From a pass that works along the call graph, such as {@code inline}, up to the next module pass, functions go
 * in layers with callees first: a callee has been through all of those passes before a caller looks at it. What a
 * function can see of another thus never depends on timing, and the result is the same on any number of threads.
 */
public final class Optimizer {
    private final IrModule module;
    private final Job job;
    private final boolean oneThread;
    private final PassRunner runner;

    private Optimizer(IrModule module, PassLog log, Job job, Tracing tracing) {
        this.module = module;
        this.job = job;
        this.oneThread = tracing.needsOneThread();
        this.runner = new PassRunner(module, log, job, tracing);
    }

    public static void run(IrModule module, PassList passes, PassLog log, Job job) {
        run(module, passes, log, job, Tracing.NONE);
    }

    public static void run(IrModule module, PassList passes, PassLog log, Job job, Tracing tracing) {
        log.setPassList(passes.names());
        List<Step> steps = passes.steps();
        List<Function> definitions = module.definitions();
        boolean transforms = steps.stream().anyMatch(step -> !step.pass().equals(Passes.VERIFY));
        if (transforms && !definitions.isEmpty() && definitions.stream().allMatch(Optimizer::isOptnone)) {
            log.warn("every function is optnone, as clang emits them at -O0, so no pass changes them;"
                    + " emit IR with -O2 -Xclang -disable-llvm-passes, or add -Xclang -disable-O0-optnone");
        }
        Optimizer optimizer = new Optimizer(module, log, job, tracing);
        optimizer.forEach(definitions, function -> {
            if (transforms && !isOptnone(function)) {
                dropVariableLocations(function);
            }
            optimizer.runner.enter(function);
        });
        optimizer.runAll(steps);
    }

    private static boolean isOptnone(Function function) {
        return function.has(Attr.OPTNONE) && !function.has(Attr.ALWAYSINLINE);
    }

    /** No pass keeps debug records true, and a wrong variable location is worse than none. */
    private static void dropVariableLocations(Function function) {
        if (!function.metadata().has("dbg")) {
            return;
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                at.setDebugRecords(List.of());
                at.setMetadata(at.metadata().without("DIAssignID"));
            }
        }
    }

    private void runAll(List<Step> steps) {
        int start = 0;
        while (start < steps.size()) {
            Pass.Scope scope = steps.get(start).scope();
            int end = start + 1;
            while (end < steps.size() && continues(scope, steps.get(end).scope())) {
                end++;
            }
            List<Step> group = steps.subList(start, end);
            switch (scope) {
                case MODULE -> runner.runOnModule(group.get(0));
                case FUNCTION -> forEach(module.definitions(), function -> runner.run(group, function));
                case READS_CALLEES, INFORMS_CALLERS -> runBottomUp(group);
            }
            start = end;
        }
    }

    private static boolean continues(Pass.Scope first, Pass.Scope next) {
        return first != Pass.Scope.MODULE
                && next != Pass.Scope.MODULE
                && (first != Pass.Scope.FUNCTION || next == Pass.Scope.FUNCTION);
    }

    private void runBottomUp(List<Step> steps) {
        CallGraph graph = new CallGraph(module);
        runner.share(CallGraph.class, graph);
        for (List<Function> layer : graph.layers()) {
            int start = 0;
            for (int end = 0; end <= steps.size(); end++) {
                if (end == steps.size() || steps.get(end).scope() == Pass.Scope.INFORMS_CALLERS) {
                    List<Step> sideBySide = steps.subList(start, end);
                    List<Step> alone = steps.subList(end, Math.min(end + 1, steps.size()));
                    forEach(layer, function -> runner.run(sideBySide, function));
                    layer.forEach(function -> runner.run(alone, function));
                    start = end + 1;
                }
            }
        }
    }

    private void forEach(List<Function> functions, Consumer<Function> work) {
        int known = module.functionCount();
        if (oneThread) {
            functions.forEach(work);
        } else {
            job.forEach(functions, index -> work.accept(functions.get(index)));
        }
        module.sortFunctionsFrom(known);
    }
}
