package dev.irmill.pipeline.api;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch of modules that were submitted together.
 *
 * @param state {@link #RUNNING}, {@link #DONE} or {@link #CANCELLED}
 * @param skipped files of the upload that were not modules
 * @param retryOf the batch whose failed modules this one tries again
 * @param warnings the most frequent ones; given only for a single batch that has ended
 */
public record Batch(
        long id,
        String label,
        String state,
        Counts counts,
        Options options,
        Instant createdAt,
        @Nullable Instant finishedAt,
        int skipped,
        @Nullable Long retryOf,
        List<Warning> warnings) {
    public static final String RUNNING = "running";
    public static final String DONE = "done";
    public static final String CANCELLED = "cancelled";

    /** Modules by state. The cached ones are those among the succeeded that ran no stage. */
    public record Counts(int total, int pending, int succeeded, int failed, int cancelled, int cached) {}

    /** The options, spelled as the parameters that submit a batch. */
    public record Options(
            int opt,
            @Nullable String passes,
            @Nullable String target,
            String mcpu,
            String emit,
            boolean cache,
            String toolchain) {
        public static Options of(CompileOptions options) {
            return new Options(
                    options.level(),
                    options.passes(),
                    options.target() == null ? null : options.target().label(),
                    options.mcpu(),
                    ArtifactKind.formatList(options.emit()),
                    options.cache(),
                    options.toolchain());
        }

        public CompileOptions parse() {
            Target chosen = target == null ? null : Target.ofLabel(target);
            return new CompileOptions(opt, passes, chosen, mcpu, ArtifactKind.parseList(emit), cache, toolchain);
        }
    }

    /** Something that did not fail a module, with the number of modules that it was said of. */
    public record Warning(String message, int modules) {}
}
