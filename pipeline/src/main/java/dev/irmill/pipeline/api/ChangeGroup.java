package dev.irmill.pipeline.api;

import org.jspecify.annotations.Nullable;

/**
 * The functions that differ for one reason: the same pass, and within it the same rule.
 *
 * @param example the smallest of them
 */
public record ChangeGroup(
        String firstDifferingPass,
        @Nullable String rule,
        int count,
        long instructionsDelta,
        long codeSizeDelta,
        FunctionChange example) {}
