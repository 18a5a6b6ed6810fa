package dev.irmill.pipeline.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.summary.Figures;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A module, or one of its functions, as one batch left it.
 *
 * @param state the module's
 * @param fingerprint equal between two points if their optimized IR is the same but for local names
 * @param figures null if the module was not optimized
 * @param options the batch's; only points with the same ones form a line
 * @param deleted whether a pass removed the function, as the inliner does after the last call. It then has no size.
 */
public record HistoryPoint(
        long batch,
        String label,
        Instant createdAt,
        long moduleId,
        String module,
        @Nullable String function,
        String state,
        @Nullable String build,
        @Nullable String fingerprint,
        @Nullable Figures figures,
        CompileOptions options,
        boolean deleted) {
    /** The function's name as its language writes it; empty for a module's point. */
    @JsonProperty
    public String demangled() {
        return function == null ? "" : Demangler.demangle(function);
    }
}
