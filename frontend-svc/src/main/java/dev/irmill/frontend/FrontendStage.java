package dev.irmill.frontend;

import dev.irmill.amdgpu.AmdgpuBackend;
import dev.irmill.amdgpu.GpuDemands;
import dev.irmill.codegen.Backend;
import dev.irmill.codegen.TargetBackend;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.stage.Builds;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageInput;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageModules;
import dev.irmill.pipeline.stage.StageOutput;
import dev.irmill.x86.X86Backend;
import dev.irmill.x86.settings.X86Demands;
import java.util.List;
import java.util.Map;

/** Reads text or bitcode, verifies it, and refuses what its back end could not honour. */
public final class FrontendStage implements Stage {
    private final Limits limits;

    public FrontendStage(Limits limits) {
        this.limits = limits;
    }

    @Override
    public StageKind kind() {
        return StageKind.FRONTEND;
    }

    @Override
    public String build() {
        // Of a module that it admits, a back end has asked only its table of demands. Refusals are not cached.
        return Builds.of(
                List.of(FrontendStage.class, X86Demands.class, GpuDemands.class),
                List.of(TargetBackend.class, X86Backend.class, AmdgpuBackend.class));
    }

    @Override
    public String signature() {
        return Builds.withLimits(build(), limits);
    }

    @Override
    public StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job) {
        byte[] source = input.bytes();
        long start = System.nanoTime();
        IrModule module = StageModules.read(source, options, limits, job);
        log.addTime("read", System.nanoTime() - start);
        Target target = options.backEndFor(module.triple());
        if (target != null) {
            Backend backend = target == Target.AMDGPU ? new AmdgpuBackend() : new X86Backend();
            backend.admit(module, options.forBackEnd(), job);
        }
        return new StageOutput(module, module.triple(), Map.of());
    }
}
