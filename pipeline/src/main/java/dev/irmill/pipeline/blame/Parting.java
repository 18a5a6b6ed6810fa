package dev.irmill.pipeline.blame;

import dev.irmill.pipeline.summary.Trail;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The first position at which two trails of a function are in different states.
 *
 * @param base what the pass there did in the base batch; null if it did nothing, which is never so for both
 */
public record Parting(int position, Trail.@Nullable Step base, Trail.@Nullable Step head) {
    /** Walks two trails side by side; null if they never part. A function that a module lacks has no trail. */
    static @Nullable Parting of(@Nullable Trail base, @Nullable Trail head, PassAlignment alignment) {
        Walker inBase = new Walker(base, alignment::inBase);
        Walker inHead = new Walker(head, alignment::inHead);
        int end = Math.min(inBase.end(), inHead.end());
        for (int at = 0; at != Integer.MAX_VALUE && at <= end; at = Math.min(inBase.next(), inHead.next())) {
            Parting here = new Parting(at, inBase.advanceTo(at), inHead.advanceTo(at));
            if (inBase.fingerprint != inHead.fingerprint) {
                return here;
            }
        }
        return null;
    }

    public String pass() {
        return Objects.requireNonNull(base == null ? head : base).pass();
    }

    /** The callees that the pass copied in, on either side. */
    SortedSet<String> inlined() {
        SortedSet<String> callees = new TreeSet<>(base == null ? List.of() : base.inlined());
        callees.addAll(head == null ? List.of() : head.inlined());
        return callees;
    }

    /** The rule whose count differs most between the two sides; null if none does. */
    @Nullable
    String rule() {
        Map<String, Integer> surplus = new TreeMap<>();
        if (base != null) {
            base.rules().forEach(surplus::put);
        }
        if (head != null) {
            head.rules().forEach((rule, count) -> surplus.merge(rule, -count, Integer::sum));
        }
        String most = null;
        int largest = 0;
        for (Map.Entry<String, Integer> entry : surplus.entrySet()) {
            if (Math.abs(entry.getValue()) > largest) {
                most = entry.getKey();
                largest = Math.abs(entry.getValue());
            }
        }
        return most;
    }

    /** A place in one trail. It passes over the step that deleted the function, which is not a state of it. */
    private static final class Walker {
        private final List<Trail.Step> steps;
        private final Trail.@Nullable Step deletion;
        private final ToIntFunction<Trail.Step> position;
        private int index;
        private long fingerprint;

        Walker(@Nullable Trail trail, ToIntFunction<Trail.Step> position) {
            this.steps = trail == null ? List.of() : trail.steps();
            this.deletion = trail == null ? null : trail.deletion();
            this.position = position;
        }

        /** The last position at which the function existed. What the other side does after it says nothing. */
        int end() {
            return deletion == null ? Integer.MAX_VALUE : position.applyAsInt(steps.get(steps.size() - 1));
        }

        int next() {
            return index == steps.size() ? Integer.MAX_VALUE : position.applyAsInt(steps.get(index));
        }

        Trail.@Nullable Step advanceTo(int target) {
            Trail.Step reached = null;
            while (next() <= target) {
                Trail.Step step = steps.get(index++);
                if (deletion == null || step.size() != 0) {
                    reached = step;
                    fingerprint = step.fingerprint();
                }
            }
            return reached;
        }
    }
}
