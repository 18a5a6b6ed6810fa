package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the store of modules that have ended. */
public record Report(long batch, List<Outcome> outcomes) {
    /**
     * How one module ended.
     *
     * @param ran the results of the stages that succeeded
     */
    public record Outcome(
            long module, List<StageResult> ran, @Nullable Failure failure) {}
}
