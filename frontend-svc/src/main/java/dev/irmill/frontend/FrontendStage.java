package dev.irmill.frontend;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.stage.Builds;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageInput;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageModules;
import dev.irmill.pipeline.stage.StageOutput;
import java.util.Map;

/** Reads text or bitcode, and verifies it. */
public final class FrontendStage implements Stage {
    private final Limits limits;

    public FrontendStage() {
        this(Limits.DEFAULT);
    }

    public FrontendStage(Limits limits) {
        this.limits = limits;
    }

    @Override
    public StageKind kind() {
        return StageKind.FRONTEND;
    }

    @Override
    public String build() {
        return Builds.of(FrontendStage.class);
    }

    @Override
    public StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job) {
        byte[] source = input.bytes();
        long start = System.nanoTime();
        IrModule module = StageModules.read(source, options, limits, job);
        log.addTime("read", System.nanoTime() - start);
        return new StageOutput(module, module.triple(), Map.of());
    }
}
