package dev.irmill.pipeline.api;

import dev.irmill.pipeline.CompileOptions;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch of modules that were submitted together.
 *
 * @param state running, done or cancelled
 * @param skipped files of the upload that were not modules
 * @param skippedNames the first few of them
 * @param retryOf the batch whose failed modules this one tries again
 * @param warnings the most frequent ones; given only for a single batch that has ended
 * @param retries the batches that tried its failed modules again; given likewise
 */
public record Batch(
        long id,
        String label,
        String state,
        Counts counts,
        CompileOptions options,
        Instant createdAt,
        @Nullable Instant finishedAt,
        int skipped,
        List<String> skippedNames,
        @Nullable Long retryOf,
        List<Warning> warnings,
        List<Long> retries) {
    public static final String RUNNING = "running";
    public static final String DONE = "done";
    public static final String CANCELLED = "cancelled";

    /** Modules by state. The cached ones are those among the succeeded that ran no stage. */
    public record Counts(int total, int pending, int succeeded, int failed, int cancelled, int cached) {}

    /** Something that did not fail a module, with the number of modules that it was said of. */
    public record Warning(String message, int modules) {}
}
