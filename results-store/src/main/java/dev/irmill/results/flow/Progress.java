package dev.irmill.results.flow;

import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.bus.Report;
import dev.irmill.pipeline.bus.StageResult;
import org.jspecify.annotations.Nullable;

/**
 * How far a module has come: the results that are now its own, and its end if it has reached one. A result that is
 * null stays as it was.
 *
 * @param target null unless a back end's result is among them
 * @param cached whether it succeeded without running a stage
 */
record Progress(
        long module,
        @Nullable Long frontend,
        @Nullable Long midend,
        @Nullable Long backend,
        @Nullable Target target,
        @Nullable Failure failure,
        boolean cached) {
    static Progress of(Report.Outcome outcome) {
        Long frontend = null;
        Long midend = null;
        Long backend = null;
        Target target = null;
        for (StageResult result : outcome.ran()) {
            long id = StageResults.id(outcome.module(), result.stage());
            switch (result.stage()) {
                case FRONTEND -> frontend = id;
                case MIDEND -> midend = id;
                case BACKEND_X86, BACKEND_AMDGPU -> backend = id;
            }
            target = result.stage().target();
        }
        return new Progress(outcome.module(), frontend, midend, backend, target, outcome.failure(), false);
    }

    boolean hasResults() {
        return frontend != null || midend != null;
    }
}
