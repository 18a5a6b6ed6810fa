package dev.irmill.codegen;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.Tracing;

/** A back end that names all causes of a refusal at once: those that its table has, and those that it meets. */
public abstract class TargetBackend implements Backend {
    /**
     * Adds what the module asks for and the target refuses, without changing the module. If the module is not for this
     * target at all, no other cause matters, and that may be thrown.
     */
    protected abstract void check(IrModule module, CodegenOptions options, Refusals refusals);

    /** Generates code, and goes on past what it must refuse. If there are refusals at its end, its result is unused. */
    protected abstract Artifacts generate(
            IrModule module, CodegenOptions options, PassLog log, Job job, Tracing tracing, Refusals refusals);

    @Override
    public final void admit(IrModule module, CodegenOptions options, Job job) {
        Refusals refusals = new Refusals();
        check(module, options, refusals);
        if (!refusals.isEmpty()) {
            // Instructions count as causes only if they outlive the optimizer.
            Optimizer.run(module, PassList.level(options.level()), new PassLog(), job);
            generateOrRefuse(module, options, new PassLog(), job, Tracing.NONE, refusals);
        }
    }

    @Override
    public final Artifacts compile(IrModule module, CodegenOptions options, PassLog log, Job job, Tracing tracing) {
        Refusals refusals = new Refusals();
        check(module, options, refusals);
        return generateOrRefuse(module, options, log, job, tracing, refusals);
    }

    private Artifacts generateOrRefuse(
            IrModule module, CodegenOptions options, PassLog log, Job job, Tracing tracing, Refusals refusals) {
        Artifacts artifacts;
        try {
            artifacts = generate(module, options, log, job, tracing, refusals);
        } catch (RuntimeException | AssertionError failure) {
            throw blame(failure, refusals);
        }
        if (!refusals.isEmpty()) {
            throw refusals.failure();
        }
        return artifacts;
    }

    /** Code generation is not made for what was refused, so a later failure is only a consequence. */
    private static CompileException blame(Throwable failure, Refusals refusals) {
        CompileException cause = CompileException.during("the back end", null, failure);
        if (cause.kind() == FailureKind.UNSUPPORTED) {
            refusals.add(cause);
        }
        return refusals.isEmpty() ? cause : refusals.failure();
    }
}
