package dev.irmill.midend;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.Optimizer;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.stage.Builds;
import dev.irmill.pipeline.stage.InputDigest;
import dev.irmill.pipeline.stage.MidLevelPasses;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageInput;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageModules;
import dev.irmill.pipeline.stage.StageOutput;
import java.util.Map;

/** Runs the mid-level passes, and prints the result. */
public final class MidendStage implements Stage {
    private final Limits limits;

    /** The limits hold when nothing was handed over, and the source has to be read again. */
    public MidendStage(Limits limits) {
        this.limits = limits;
    }

    @Override
    public StageKind kind() {
        return StageKind.MIDEND;
    }

    @Override
    public String build() {
        return Builds.of(MidendStage.class);
    }

    @Override
    public String signature() {
        return Builds.withLimits(build(), limits);
    }

    @Override
    public StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job) {
        IrModule module = StageModules.verified(input, options, limits, job);
        log.setInputDigest(InputDigest.of(module));
        Optimizer.run(module, MidLevelPasses.of(options), log, job);
        if (options.isOn(BatchOption.PROVE)) {
            long proving = System.nanoTime();
            Validation.run(
                    () -> StageModules.verified(input, options, limits, job), MidLevelPasses.of(options), log, job);
            log.addTime("prove", System.nanoTime() - proving);
        }
        if (!options.emits(ArtifactKind.LL)) {
            return new StageOutput(module, module.triple(), Map.of());
        }
        long start = System.nanoTime();
        byte[] text = IrPrinter.print(module);
        log.addTime("print", System.nanoTime() - start);
        return new StageOutput(module, module.triple(), Map.of(ArtifactKind.LL, text));
    }
}
