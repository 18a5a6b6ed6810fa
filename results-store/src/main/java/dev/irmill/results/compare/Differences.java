package dev.irmill.results.compare;

import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.GlobalChange;
import java.util.List;

/**
 * All that differs between two batches, of which a {@link Comparison} is one page.
 *
 * @param order the rows of the changes, the largest first
 */
record Differences(Tally tally, int[] order, List<ChangeGroup> groups, List<String> notes) {
    /** The changes that pass the filter, the largest first. */
    List<Change> select(ChangeFilter filter) {
        return tally.changes().select(order, filter);
    }

    /** No rule is blamed for a global, so a filter by rule leaves none. */
    List<GlobalChange> selectGlobals(ChangeFilter filter) {
        return tally.globals().stream()
                .filter(change -> filter.rule() == null && filter.admits(change.module(), change::name))
                .filter(change -> filter.pass() == null || change.causes().contains(filter.pass()))
                .toList();
    }
}
