package dev.irmill.results.compare;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Decision;
import dev.irmill.pipeline.api.Batch;

/**
 * The two batches of a comparison, and what their options have in common. The counts are part of a batch, so one that
 * has moved on makes another pair.
 *
 * @param passesActAlike whether a pass that both run does the same to the same module
 */
record BatchPair(Batch base, Batch head, boolean isTraced, boolean passesActAlike, boolean sameCodeOptions) {
    static BatchPair of(Batch base, Batch head) {
        CompileOptions one = base.options();
        CompileOptions other = head.options();
        boolean traced = !one.usesToolchain() && !other.usesToolchain();
        boolean passesActAlike = traced
                ? one.processor().equals(other.processor())
                : one.deciding(Decision.IR).equals(other.deciding(Decision.IR));
        return new BatchPair(
                base, head, traced, passesActAlike, one.deciding(Decision.CODE).equals(other.deciding(Decision.CODE)));
    }

    /** Whether a toolchain made IR that irmill could not read, which leaves that side's log without any function. */
    boolean isUnread(ModulePair pair) {
        return !isTraced && (isUnread(base, pair.base()) || isUnread(head, pair.head()));
    }

    private static boolean isUnread(Batch batch, ModulePair.Side side) {
        return batch.options().usesToolchain() && side.middle().emptyWithWarning();
    }
}
