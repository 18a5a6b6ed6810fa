package dev.irmill.pipeline.inspect;

import dev.irmill.ir.io.Limits;
import dev.irmill.pipeline.job.JobHandler;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.toolchain.Toolchains;
import java.util.ArrayList;
import java.util.List;

/** Says which workers do which of these jobs. */
public final class Inspections {
    private Inspections() {}

    /** The jobs that go with a worker's stages. */
    public static List<JobHandler<?, ?>> of(List<Stage> stages, Toolchains toolchains, Limits limits) {
        List<JobHandler<?, ?>> handlers = new ArrayList<>();
        for (Stage stage : stages) {
            List<Stage> peers = stages.stream()
                    .filter(other -> other.kind() == stage.kind())
                    .toList();
            handlers.addAll(of(stage, toolchains, limits));
            handlers.add(ReduceJob.handler(stage, peers, toolchains, limits));
        }
        return handlers;
    }

    private static List<JobHandler<?, ?>> of(Stage stage, Toolchains toolchains, Limits limits) {
        if (!stage.toolchain().isEmpty()) {
            return toolchains
                    .find(stage.toolchain())
                    .filter(toolchain -> stage.kind() == StageKind.MIDEND)
                    .<List<JobHandler<?, ?>>>map(toolchain -> List.of(ReplayJob.byToolchain(stage, toolchain)))
                    .orElse(List.of());
        }
        return switch (stage.kind()) {
            case FRONTEND -> List.of();
            case MIDEND -> List.of(ReplayJob.byOptimizer(stage, limits), SourceJob.handler(limits));
            case BACKEND_X86, BACKEND_AMDGPU -> List.of(AssemblyJob.handler(stage));
        };
    }
}
