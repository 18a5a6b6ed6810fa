package dev.irmill.pipeline.text;

import dev.irmill.ir.StableHash;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A line of a listing, as a diff sees it.
 *
 * @param defines the local name that it gives a meaning, if any
 * @param terms what it says; their order does not count, and only a phi has more than one
 */
record Line(String text, @Nullable String defines, List<Term> terms) {
    /** A hash of some text with its local names blanked out, and those names in order. */
    record Term(long shape, List<String> uses) {}

    /** A hash of what it says, given a number for each local name. */
    long hash(ToLongFunction<String> numbering) {
        long sum = 0;
        for (Term term : terms) {
            long hash = term.shape();
            for (String use : term.uses()) {
                hash = StableHash.mix(hash, numbering.applyAsLong(use));
            }
            sum += hash;
        }
        return sum;
    }

    long shape() {
        return hash(name -> 0);
    }
}
