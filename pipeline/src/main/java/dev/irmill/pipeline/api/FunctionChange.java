package dev.irmill.pipeline.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.summary.Figures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that differs between two batches.
 *
 * @param firstDifferingPass a pass's name, {@code input} or {@code ambiguous}
 * @param rule the rule of that pass whose count differs most
 * @param via the inlined callee in which the change began
 * @param surfacedIn the pass after which the function's own fingerprints part, if the cause lies outside it
 * @param candidates the possible causes of an ambiguous difference
 * @param base null if the function is not in the base batch's output; likewise {@code head}
 */
public record FunctionChange(
        String module,
        String function,
        String firstDifferingPass,
        @Nullable String rule,
        @Nullable String via,
        @Nullable String surfacedIn,
        List<String> candidates,
        long instructionsDelta,
        long codeSizeDelta,
        @Nullable Figures base,
        @Nullable Figures head) {
    /** The function's name as its language writes it. */
    @JsonProperty
    public String demangled() {
        return Demangler.demangle(function);
    }

    /** The same for {@code via}; empty if there is none. */
    @JsonProperty
    public String viaDemangled() {
        return via == null ? "" : Demangler.demangle(via);
    }
}
