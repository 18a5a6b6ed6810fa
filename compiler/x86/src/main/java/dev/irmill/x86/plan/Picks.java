package dev.irmill.x86.plan;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * For each lane of a shuffle's result, the lane that it is taken from. The lanes of the second register follow those of
 * the first. The same shuffle can be seen with lanes of several sizes.
 */
final class Picks {
    static final int ANY = -1;

    /** Instructions on wider registers work on each part of so many bytes by itself. */
    static final int PART = 16;

    private Picks() {}

    static int[] of(int count, IntUnaryOperator pick) {
        int[] picks = new int[count];
        Arrays.setAll(picks, pick);
        return picks;
    }

    /** From the picks of bytes, those of lanes of this size; null if they would be torn. */
    static int @Nullable [] ofLanes(int[] bytes, int size) {
        int[] lanes = of(bytes.length / size, lane -> ANY);
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] != ANY && (bytes[i] % size != i % size || !settle(lanes, i / size, bytes[i] / size))) {
                return null;
            }
        }
        return lanes;
    }

    static int[] ofBytes(int[] lanes, int size) {
        return of(lanes.length * size, i -> lanes[i / size] == ANY ? ANY : lanes[i / size] * size + i % size);
    }

    /** The picks that every part makes from the same part of the registers; null if the parts differ or mix. */
    static int @Nullable [] ofEachPart(int[] bytes, int size) {
        int[] part = of(PART, i -> ANY);
        for (int i = 0; i < bytes.length; i++) {
            int pick = bytes[i];
            if (pick != ANY && !settle(part, i % PART, pick / bytes.length * PART + pick % PART)) {
                return null;
            }
        }
        return staysInParts(bytes) ? ofLanes(part, size) : null;
    }

    private static boolean settle(int[] picks, int index, int pick) {
        boolean agrees = picks[index] == ANY || picks[index] == pick;
        picks[index] = pick;
        return agrees;
    }

    static boolean staysInParts(int[] bytes) {
        return all(bytes, (i, pick) -> pick % bytes.length / PART == i / PART);
    }

    /** A condition on a lane of the result and its pick. */
    interface Test {
        boolean holds(int lane, int pick);
    }

    /** Whether it holds of all lanes that matter. False for null. */
    static boolean all(int @Nullable [] picks, Test test) {
        for (int i = 0; picks != null && i < picks.length; i++) {
            if (picks[i] != ANY && !test.holds(i, picks[i])) {
                return false;
            }
        }
        return picks != null;
    }

    static boolean are(int @Nullable [] picks, IntUnaryOperator expected) {
        return all(picks, (lane, pick) -> pick == expected.applyAsInt(lane));
    }

    /** The same picks where a condition holds, and {@link #ANY} elsewhere. */
    static int[] where(int[] picks, Test test) {
        return of(picks.length, i -> picks[i] != ANY && test.holds(i, picks[i]) ? picks[i] : ANY);
    }

    static int[] map(int[] picks, IntUnaryOperator change) {
        return of(picks.length, i -> picks[i] == ANY ? ANY : change.applyAsInt(picks[i]));
    }

    /** The groups of this size that some picks take from, in order of their first use. */
    static int[] groupsUsed(int[] picks, int from, int to, int size) {
        return Arrays.stream(picks, from, to)
                .filter(pick -> pick != ANY)
                .map(pick -> pick / size)
                .distinct()
                .toArray();
    }

    /** The byte that names four picks in two bits each. */
    static Source control(int[] picks, int from) {
        int control = 0;
        for (int i = 0; i < 4; i++) {
            control |= (picks[from + i] == ANY ? i : picks[from + i] & 3) << (2 * i);
        }
        return new Source.Immediate(control);
    }
}
