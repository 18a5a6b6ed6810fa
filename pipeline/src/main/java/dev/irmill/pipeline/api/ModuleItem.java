package dev.irmill.pipeline.api;

import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.summary.Figures;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One module of one batch.
 *
 * @param createdAt when its batch was submitted
 * @param functions how many the optimized module defines; null, like the figures, if it was never optimized
 * @param build the build of the compiler that optimized it
 * @param artifacts the kinds that can be downloaded
 */
public record ModuleItem(
        long id,
        long batch,
        String label,
        Instant createdAt,
        String name,
        String state,
        boolean cached,
        @Nullable String target,
        long sourceBytes,
        @Nullable Failure error,
        @Nullable Integer functions,
        @Nullable Figures figures,
        @Nullable String build,
        List<String> artifacts) {

    public static final String SUCCEEDED = "succeeded";
    public static final String FAILED = "failed";
    public static final String PENDING = "pending";
    public static final String CANCELLED = "cancelled";
    public static final List<String> STATES = List.of(PENDING, SUCCEEDED, FAILED, CANCELLED);
}
