package dev.irmill.pipeline.blame;

import dev.irmill.pipeline.summary.Trail;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One function's trails through the back ends of two batches.
 *
 * <p>The first release's fingerprints cover the bytes alone, and count opcodes by their numbers before the code is
 * encoded. Later logs have that hash of the bytes as well, which is what the two can be compared by.
 */
public record CodePair(Trail base, Trail head) {
    /** Null unless both batches made code for the function. */
    public static @Nullable CodePair of(String function, ModuleTrails base, ModuleTrails head) {
        Trail one = base.backEnd().get(function);
        Trail other = head.backEnd().get(function);
        return one == null || other == null || !one.isFunction() ? null : new CodePair(one, other);
    }

    private boolean isAcrossVersions() {
        return (base.last().bytesFingerprint() == 0) != (head.last().bytesFingerprint() == 0);
    }

    /** @param referencesDiffer is asked where the bytes are equal and only one log knows what they refer to */
    public boolean differs(Predicate<String> referencesDiffer) {
        if (base.last().fingerprint() == head.last().fingerprint()) {
            return false;
        }
        boolean sameBytes = isAcrossVersions() && bytesOf(base.last()) == bytesOf(head.last());
        return !sameBytes || referencesDiffer.test(base.function());
    }

    private static long bytesOf(Trail.Step encoded) {
        return encoded.bytesFingerprint() == 0 ? encoded.fingerprint() : encoded.bytesFingerprint();
    }

    /** Where code that {@link #differs} began to. */
    public Parting parting(PassAlignment passes) {
        Parting parting =
                isAcrossVersions() ? Parting.of(bySize(base), bySize(head), passes) : Parting.of(base, head, passes);
        return Objects.requireNonNull(parting);
    }

    /** The same trail, with the states before the last told apart by their sizes alone. */
    private static Trail bySize(Trail trail) {
        List<Trail.Step> steps = new ArrayList<>(trail.steps());
        for (int i = 0; i < steps.size() - 1; i++) {
            steps.set(i, steps.get(i).withFingerprint(steps.get(i).size()));
        }
        return new Trail(trail.function(), steps);
    }
}
