package dev.irmill.pipeline.api;

import dev.irmill.pipeline.summary.Figures;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A module, or one of its functions, as one batch left it.
 *
 * @param state the module's
 * @param fingerprint equal between two points if their optimized IR is the same but for local names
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
        @Nullable Figures figures) {

    public static HistoryPoint of(ModuleItem module, @Nullable String fingerprint) {
        return of(module, null, fingerprint, module.figures());
    }

    public static HistoryPoint of(ModuleItem module, FunctionItem function) {
        return of(module, function.function(), function.fingerprint(), function.figures());
    }

    private static HistoryPoint of(
            ModuleItem module, @Nullable String function, @Nullable String fingerprint, @Nullable Figures figures) {
        return new HistoryPoint(
                module.batch(),
                module.label(),
                module.createdAt(),
                module.id(),
                module.name(),
                function,
                module.state(),
                module.build(),
                fingerprint,
                figures);
    }
}
