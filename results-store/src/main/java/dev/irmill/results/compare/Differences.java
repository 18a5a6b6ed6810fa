package dev.irmill.results.compare;

import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.FunctionChange;
import java.util.List;
import java.util.Map;

/**
 * All that differs between two batches, of which a {@link Comparison} is one page.
 *
 * @param order the rows of the changes, the largest first
 */
record Differences(
        Map<String, Comparison.Total> totals,
        Comparison.Modules modules,
        List<ChangeGroup> groups,
        ChangeTable changes,
        int[] order,
        List<String> notes) {
    /** The changes that pass the filter, the largest first. */
    List<FunctionChange> select(ChangeFilter filter) {
        return changes.select(order, filter);
    }
}
