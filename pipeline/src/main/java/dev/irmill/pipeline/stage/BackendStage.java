package dev.irmill.pipeline.stage;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.Backend;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import java.util.EnumMap;
import java.util.Map;

/** Runs a back end. */
public class BackendStage implements Stage {
    private final StageKind kind;
    private final Backend backend;

    protected BackendStage(StageKind kind, Backend backend) {
        this.kind = kind;
        this.backend = backend;
    }

    @Override
    public StageKind kind() {
        return kind;
    }

    @Override
    public String build() {
        return Builds.of(BackendStage.class, backend.getClass());
    }

    @Override
    public StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job) {
        IrModule module = StageModules.optimized(input, job);
        String triple = module.triple();
        Artifacts code = backend.compile(module, options.forBackEnd(), log, job);
        Map<ArtifactKind, byte[]> artifacts = new EnumMap<>(ArtifactKind.class);
        if (code.object() != null) {
            artifacts.put(ArtifactKind.OBJ, code.object());
        }
        if (code.assembly() != null) {
            artifacts.put(ArtifactKind.ASM, code.assembly());
        }
        return new StageOutput(null, triple, artifacts);
    }
}
