package dev.irmill.pipeline.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One function's texts, each null if there is none.
 *
 * @param log its lines of the pass log
 * @param notes what the answer lacks, in words
 * @param names how its language writes each mangled name in this answer
 */
public record FunctionView(
        String function,
        @Nullable String source,
        @Nullable String ll,
        @Nullable String asm,
        List<LogEntry> log,
        List<String> notes,
        Map<String, String> names) {}
