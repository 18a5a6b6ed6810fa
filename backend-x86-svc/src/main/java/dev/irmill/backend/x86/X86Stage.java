package dev.irmill.backend.x86;

import dev.irmill.pipeline.stage.BackendStage;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.x86.X86Backend;

/** Generates x86-64 objects and assembly text. */
public final class X86Stage extends BackendStage {
    public X86Stage() {
        super(StageKind.BACKEND_X86, new X86Backend());
    }
}
