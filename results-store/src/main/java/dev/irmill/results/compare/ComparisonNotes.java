package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Comparison;
import java.util.ArrayList;
import java.util.List;

/** Says what a comparison lacks, so that "no difference" is never taken for more than it means. */
final class ComparisonNotes {
    private ComparisonNotes() {}

    static List<String> of(Batch base, Batch head, Comparison.Modules counts, Tally tally) {
        List<String> notes = new ArrayList<>();
        for (Batch batch : base.id() == head.id() ? List.of(base) : List.of(base, head)) {
            int unfinished = batch.counts().pending() + batch.counts().cancelled();
            if (unfinished > 0) {
                notes.add("Batch " + batch.id() + " is " + batch.state() + ", so " + unfinished
                        + " of its modules have no result and are left out.");
            }
        }
        if (counts.onlyInBase() + counts.onlyInHead() > 0) {
            notes.add("Modules that only one batch has are left out of the totals: " + counts.onlyInBase()
                    + " of the base's and " + counts.onlyInHead() + " of the head's.");
        }
        if (tally.hasCodeOnOneSide()) {
            notes.add("Only one of the batches made machine code, so only the IR is compared.");
        }
        if (base.options().usesToolchain() || head.options().usesToolchain()) {
            notes.add("An LLVM toolchain's log has no fingerprint after each pass, so no pass is blamed here."
                    + " For two toolchains, a function's diff replays both and names the pass.");
        }
        if (tally.unread() > 0) {
            notes.add("For " + tally.unread() + " of the modules irmill could not read a toolchain's output, so their"
                    + " functions are not compared.");
        }
        if (tally.withoutOutline() > 0) {
            notes.add("For " + tally.withoutOutline()
                    + " of the modules only the functions are compared: an older batch has no"
                    + " hashes of the rest, and its IR is too large for the store's heap.");
        }
        if (tally.counters().lacksStatistics()) {
            notes.add("A toolchain printed no statistics: build LLVM with assertions or with LLVM_FORCE_ENABLE_STATS.");
        }
        if (tally.bytesOnly() > 0) {
            notes.add("For " + tally.bytesOnly()
                    + " of the functions only the IR and the bytes are compared, and not relocations or"
                    + " constants: the older batch's fingerprints leave those out, and its objects cannot tell.");
        }
        return notes;
    }
}
