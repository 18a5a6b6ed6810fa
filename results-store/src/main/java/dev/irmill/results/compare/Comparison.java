package dev.irmill.results.compare;

import dev.irmill.pipeline.Failure;
import dev.irmill.results.query.Filter;
import dev.irmill.results.query.ModuleItem;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * All that differs between two batches.
 *
 * @param totals by the name of the figure, over the modules that compiled in both
 * @param order the rows of the changes, the largest first
 * @param notes what the comparison lacks, or leaves out
 */
record Comparison(
        Map<String, Total> totals,
        Modules modules,
        List<ChangeGroup> groups,
        ChangeTable changes,
        int[] order,
        List<String> notes) {

    /** The changes that pass the filter, the largest first. */
    List<FunctionChange> select(Filter filter) {
        return changes.select(order, filter);
    }

    record Total(long base, long head) {
        Total plus(Total other) {
            return new Total(base + other.base, head + other.head);
        }
    }

    /**
     * Modules are matched by name, whether they came as text or as bitcode.
     *
     * @param compared how many compiled in both batches
     * @param differing how many of those have a function that differs
     */
    record Modules(
            int compared,
            int differing,
            int onlyInBase,
            int onlyInHead,
            List<Failed> newlyFailing,
            List<Failed> newlyFixed) {}

    /** A module in the batch where it failed. */
    record Failed(long id, String module, String kind, String message) {
        static Failed of(ModuleItem module) {
            Failure error = Objects.requireNonNull(module.error());
            return new Failed(module.id(), module.name(), error.kind(), error.message());
        }
    }
}
