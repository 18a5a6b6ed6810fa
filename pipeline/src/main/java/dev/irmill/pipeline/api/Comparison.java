package dev.irmill.pipeline.api;

import dev.irmill.pipeline.Failure;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two batches. Filters and paging narrow its items alone.
 *
 * @param totals by the figure's key, over the modules that have it in both batches
 * @param functionsDiffering in all, whatever the filters
 * @param groups the changes by pass and rule, the largest group first
 * @param notes what the comparison lacks, or leaves out
 * @param items the largest change first
 */
public record Comparison(
        Batch base,
        Batch head,
        Map<String, Total> totals,
        Modules modules,
        int functionsDiffering,
        List<ChangeGroup> groups,
        List<String> notes,
        List<FunctionChange> items,
        @Nullable String next) {
    /** One figure in the two batches. */
    public record Total(long base, long head) {
        public Total plus(Total other) {
            return new Total(base + other.base, head + other.head);
        }
    }

    /**
     * Modules are matched by name, whether they came as text or as bitcode.
     *
     * @param compared how many compiled in both batches
     * @param differing how many of those have a function that differs
     */
    public record Modules(
            int compared,
            int differing,
            int onlyInBase,
            int onlyInHead,
            List<Failed> newlyFailing,
            List<Failed> newlyFixed) {}

    /** A module in the batch where it failed. */
    public record Failed(long id, String module, String kind, String message) {
        public static Failed of(ModuleItem module) {
            Failure error = Objects.requireNonNull(module.error());
            return new Failed(module.id(), module.name(), error.kind(), error.message());
        }
    }
}
