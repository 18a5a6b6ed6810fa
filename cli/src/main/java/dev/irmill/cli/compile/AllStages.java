package dev.irmill.cli.compile;

import dev.irmill.backend.amdgpu.AmdgpuStage;
import dev.irmill.backend.x86.X86Stage;
import dev.irmill.frontend.FrontendStage;
import dev.irmill.ir.io.Limits;
import dev.irmill.midend.MidendStage;
import dev.irmill.pipeline.stage.LocalPipeline;
import java.util.List;

/** The whole compiler, for work in this process. */
public final class AllStages {
    private AllStages() {}

    public static LocalPipeline within(Limits limits) {
        return new LocalPipeline(
                List.of(new FrontendStage(limits), new MidendStage(limits), new X86Stage(), new AmdgpuStage()));
    }
}
