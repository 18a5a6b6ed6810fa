package dev.irmill.opt;

import static java.util.function.Predicate.not;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.debug.Records;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.ipo.CallGraph;
import dev.irmill.opt.machine.Machine;
import java.util.List;
import java.util.function.Consumer;

/**
 * Takes a module through a pass list.
 *
 * <p>A run of functions goes through consecutive function passes in one go, while it is in the cache, and runs go side
 * by side. From a pass that works along the call graph, such as {@code inline}, up to the next module pass, functions
 * go in layers with callees first: a callee has been through all of those passes before a caller looks at it. What a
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
        List<Step> steps = passes.stepsFor(module);
        List<Function> definitions = module.definitions();
        boolean transforms =
                steps.stream().anyMatch(step -> !step.pass().spelling().equals(Passes.VERIFY.spelling()));
        if (transforms && !definitions.isEmpty() && definitions.stream().allMatch(Optimizer::isOptnone)) {
            log.warn("every function is optnone, as clang emits them at -O0, so no pass changes them;"
                    + " emit IR with -O2 -Xclang -disable-llvm-passes, or add -Xclang -disable-O0-optnone");
        }
        Optimizer optimizer = new Optimizer(module, log, job, tracing);
        optimizer.runner.share(Machine.Table.class, new Machine.Table(module, passes.processor()));
        int leading = steps.isEmpty() || steps.get(0).scope() != Pass.Scope.FUNCTION ? 0 : endOfGroup(steps, 0);
        optimizer.forEach(definitions, run -> {
            run.forEach(function -> optimizer.enter(function, transforms));
            optimizer.runner.run(steps.subList(0, leading), run);
        });
        optimizer.runAll(steps.subList(leading, steps.size()));
    }

    private void enter(Function function, boolean transforms) {
        function.canonicalize();
        if (transforms && !isOptnone(function) && Records.concern(function)) {
            Records.normalize(function);
        }
        runner.enter(function);
    }

    private static boolean isOptnone(Function function) {
        return function.has(Attr.OPTNONE) && !function.has(Attr.ALWAYSINLINE);
    }

    private void runAll(List<Step> steps) {
        int start = 0;
        while (start < steps.size()) {
            int end = endOfGroup(steps, start);
            List<Step> group = steps.subList(start, end);
            switch (group.get(0).scope()) {
                case MODULE -> runner.runOnModule(group.get(0));
                case FUNCTION -> forEach(module.definitions(), run -> runner.run(group, run));
                case READS_CALLEES, INFORMS_CALLERS -> runBottomUp(group);
            }
            start = end;
        }
    }

    private static int endOfGroup(List<Step> steps, int start) {
        int end = start + 1;
        while (end < steps.size()
                && continues(steps.get(start).scope(), steps.get(end).scope())) {
            end++;
        }
        return end;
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
                    forEach(layer, run -> {
                        runner.run(sideBySide, run);
                        runner.run(
                                alone,
                                run.stream().filter(graph::isSeenOnlyFromAbove).toList());
                    });
                    runner.run(
                            alone,
                            layer.stream()
                                    .filter(not(graph::isSeenOnlyFromAbove))
                                    .toList());
                    start = end + 1;
                }
            }
        }
    }

    private void forEach(List<Function> functions, Consumer<List<Function>> work) {
        int known = module.functionCount();
        if (oneThread) {
            functions.forEach(function -> work.accept(List.of(function)));
        } else {
            job.forEachRun(functions, work);
        }
        module.sortFunctionsFrom(known);
    }
}
