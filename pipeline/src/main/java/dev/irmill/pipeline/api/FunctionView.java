package dev.irmill.pipeline.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One function's texts, each null if there is none.
 *
 * @param log its lines of the pass log
 * @param notes what the answer lacks, in words
 */
public record FunctionView(
        String function,
        @Nullable String source,
        @Nullable String ll,
        @Nullable String asm,
        List<LogEntry> log,
        List<String> notes) {}
