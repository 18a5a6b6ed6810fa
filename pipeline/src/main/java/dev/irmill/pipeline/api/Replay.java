package dev.irmill.pipeline.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One function's IR after each pass that changed it. Logs hold no IR, so the optimizer runs again to make this.
 *
 * @param buildChanged whether the optimizer that ran now is another build than the one that ran then
 * @param matchesLog whether every step gave the fingerprint that the stored log has; null for a toolchain
 */
public record Replay(
        String function, boolean buildChanged, @Nullable Boolean matchesLog, List<String> notes, List<Step> steps) {
    /**
     * The function after one pass.
     *
     * @param ir empty if the pass deleted it
     * @param diff against the step before; null for the input
     */
    public record Step(
            String pass, int step, String ir, @Nullable String diff) {}
}
