package dev.irmill.backend.amdgpu;

import dev.irmill.amdgpu.AmdgpuBackend;
import dev.irmill.pipeline.stage.BackendStage;
import dev.irmill.pipeline.stage.StageKind;

/** Generates AMDGPU code objects and assembly text. */
public final class AmdgpuStage extends BackendStage {
    public AmdgpuStage() {
        super(StageKind.BACKEND_AMDGPU, new AmdgpuBackend());
    }
}
