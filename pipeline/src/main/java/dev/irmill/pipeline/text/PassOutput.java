package dev.irmill.pipeline.text;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function as it was printed after a pass that changed it. */
public record PassOutput(String pass, String text) {
    /**
     * The pass after which two replays first print different code; null if they never do. If the two sides are at
     * different passes there, both are named.
     */
    public static @Nullable String firstDifferingPass(List<PassOutput> base, List<PassOutput> head) {
        int common = Math.min(base.size(), head.size());
        for (int i = 0; i < common; i++) {
            PassOutput one = base.get(i);
            PassOutput other = head.get(i);
            if (!Listing.ofFunction(one.text).isLike(Listing.ofFunction(other.text))) {
                return one.pass.equals(other.pass) ? one.pass : one.pass + " or " + other.pass;
            }
        }
        return base.size() == head.size() ? null : (base.size() > common ? base : head).get(common).pass;
    }
}
