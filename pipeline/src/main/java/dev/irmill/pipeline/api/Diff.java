package dev.irmill.pipeline.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Unified diffs of one function or other item, each empty if there is no difference and null if a side cannot be had.
 *
 * @param firstDifferingPass given for two toolchains only, whose logs cannot tell a comparison
 * @param notes what the answer lacks, in words
 * @param names how its language writes each mangled name in the diffs
 */
public record Diff(
        long baseModule,
        long headModule,
        @Nullable String ll,
        @Nullable String asm,
        @Nullable String firstDifferingPass,
        List<String> notes,
        Map<String, String> names) {}
