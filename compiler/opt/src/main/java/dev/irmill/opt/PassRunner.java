package dev.irmill.opt;

import dev.irmill.ir.Attr;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.Fingerprint;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.verify.Verifier;
import dev.irmill.opt.debug.RecordKeeper;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs one pass at a time on one module, and does what surrounds each run: timing, logging, tracing and blame. */
final class PassRunner {
    /** The analyses that read nothing of other functions and variables, which may change before the next passes. */
    private static final List<Analysis<?>> SELF_CONTAINED = Analysis.CONTROL_FLOW;

    private final IrModule module;
    private final PassLog log;
    private final Job job;
    private final Tracing tracing;
    private final Map<Class<?>, Object> moduleFacts = new ConcurrentHashMap<>();
    private final Map<Function, PassContext> contexts = new ConcurrentHashMap<>();
    private int runs;

    PassRunner(IrModule module, PassLog log, Job job, Tracing tracing) {
        this.module = module;
        this.log = log;
        this.job = job;
        this.tracing = tracing;
    }

    /** Makes a fact about the module known to passes, through {@link PassContext#shared}. */
    <T> void share(Class<T> type, T fact) {
        moduleFacts.put(type, fact);
    }

    /** Enters the function in the log as it is before any pass. */
    void enter(Function function) {
        log.add(contextOf(function)
                .takeEntry(PassEntry.INPUT, 0, function.instructionCount(), Fingerprint.of(function)));
    }

    private void enterNew(Function function) {
        function.canonicalize();
        if (tracing.verifyEach()) {
            verifyOwnWork(function);
        }
        enter(function);
    }

    /** Runs these function passes, one after the other, each on all of the functions. */
    void run(List<Step> steps, List<Function> functions) {
        PassContext[] running = new PassContext[functions.size()];
        Arrays.setAll(running, index -> contextOf(functions.get(index)));
        for (Step step : steps) {
            long start = log.now();
            for (PassContext context : running) {
                Function function = context.function();
                boolean untouchable =
                        function.has(Attr.OPTNONE) || function.has(Attr.NAKED) || function.has(Attr.PRESPLITCOROUTINE);
                boolean wanted =
                        context.enterRound(step.round()) || !step.pass().isCleanup();
                if (wanted && (step.pass().required() || (!untouchable && mayRun(step, function)))) {
                    apply(step, Objects.requireNonNull(step.pass().onFunction()), context);
                }
            }
            log.addTime(step.name(), log.now() - start);
            job.poll();
        }
        for (PassContext context : running) {
            context.keepOnly(SELF_CONTAINED);
        }
    }

    void runOnModule(Step step) {
        if (!step.pass().required() && !mayRun(step, null)) {
            return;
        }
        long start = log.now();
        ModuleContext context = new ModuleContext(
                (function, change) -> {
                    apply(step, change, contextOf(function));
                    contextOf(function).keepOnly(SELF_CONTAINED);
                },
                this::enterNew);
        try {
            Objects.requireNonNull(step.pass().onModule()).run(module, context);
        } catch (RuntimeException | StackOverflowError | AssertionError thrown) {
            throw CompileException.during("pass " + step.name(), null, thrown);
        }
        SortedMap<String, Integer> rules = context.takeRules();
        if (!rules.isEmpty()) {
            log.add(new PassEntry(
                    "", step.name(), step.number(), 0, 0, 0, rules, List.of(), List.of(), new TreeMap<>()));
        }
        log.addTime(step.name(), log.now() - start);
        job.poll();
    }

    private void apply(Step step, FunctionPass pass, PassContext context) {
        Function function = context.function();
        int before = function.instructionCount();
        boolean changed;
        try {
            RecordKeeper records = RecordKeeper.before(step.name(), context);
            changed = pass.run(function, context);
            if (records != null) {
                records.after(changed);
            }
            if (changed) {
                // Side tables are as long as the largest id, so ids are kept dense.
                function.renumber();
                context.keepOnly(step.pass().keeps());
            }
            if (tracing.verifyEach() && !function.isDeclaration()) {
                if (changed) {
                    verifyOwnWork(function);
                }
                context.verifyAnalyses();
            }
            if (changed || context.hasRemarks()) {
                long fingerprint = changed ? Fingerprint.of(function) : context.lastFingerprint();
                log.add(context.takeEntry(step.name(), step.number(), before, fingerprint));
            }
        } catch (RuntimeException | StackOverflowError | AssertionError thrown) {
            throw CompileException.during("pass " + step.name(), function, thrown);
        }
        Tracing.Listener listener = tracing.listener();
        if (changed && listener != null) {
            listener.changed(step.name(), step.number(), function);
        }
    }

    /** Invalid IR after a pass is the compiler's fault, not the input's. */
    static void verifyOwnWork(Function function) {
        try {
            Verifier.verify(function);
        } catch (CompileException invalid) {
            throw new IllegalStateException("invalid IR: " + invalid.getMessage(), invalid);
        }
    }

    private PassContext contextOf(Function function) {
        return contexts.computeIfAbsent(function, key -> new PassContext(key, job, moduleFacts));
    }

    private boolean mayRun(Step step, @Nullable Function function) {
        return tracing.bisectLimit() == Tracing.NO_LIMIT || tracing.allows(++runs, step.name(), function);
    }
}
