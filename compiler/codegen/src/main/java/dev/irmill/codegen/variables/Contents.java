package dev.irmill.codegen.variables;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;
import java.util.function.LongPredicate;

/** Which virtual registers each physical register and spill slot holds, as a sorted set of pairs. */
final class Contents {
    static final int NOWHERE = -1;

    /** The place of a value that is undefined on this path, so that it agrees with whatever another path has. */
    private static final int ANYWHERE = Integer.MAX_VALUE;

    private static final int FIRST_SLOT = Long.SIZE;

    /** Each step costs as many as there are. What does not fit shows as optimized out. */
    private static final int MOST_PAIRS = 512;

    private long[] pairs;
    private int size;
    private int edits;

    Contents() {
        pairs = new long[16];
    }

    Contents(Contents other) {
        pairs = Arrays.copyOf(other.pairs, other.size + 4);
        size = other.size;
    }

    /** The number of a physical register or a slot. */
    static int numberOf(long operand) {
        return Operand.index(operand) + (Operand.isPhysical(operand) ? 0 : FIRST_SLOT);
    }

    static boolean isSlot(int place) {
        return place >= FIRST_SLOT;
    }

    static int slotOf(int place) {
        return place - FIRST_SLOT;
    }

    private static long pair(int value, int place) {
        return (long) value << Integer.SIZE | place;
    }

    private static int valueIn(long pair) {
        return (int) (pair >> Integer.SIZE);
    }

    private int search(int value, int place) {
        return Arrays.binarySearch(pairs, 0, size, pair(value, place));
    }

    /** Grows with each change. */
    int edits() {
        return edits;
    }

    boolean holds(int place, int value) {
        return search(value, place) >= 0;
    }

    /** A slot if there is one, since the value stays there longest. */
    int placeOf(int value) {
        int after = search(value, ANYWHERE);
        int last = after < 0 ? -after - 2 : -1;
        return last >= 0 && valueIn(pairs[last]) == value ? (int) pairs[last] : NOWHERE;
    }

    void add(int value, int place) {
        int found = search(value, place);
        if (found < 0 && size < MOST_PAIRS) {
            int at = -found - 1;
            pairs = size == pairs.length ? Arrays.copyOf(pairs, size * 2) : pairs;
            System.arraycopy(pairs, at, pairs, at + 1, size++ - at);
            pairs[at] = pair(value, place);
            edits++;
        }
    }

    void addUndefined(int value) {
        add(value, ANYWHERE);
    }

    /** Gives a value all the places that another has in some other state. */
    void addAs(int value, Contents source, int other) {
        int start = source.search(other, 0);
        for (int at = start < 0 ? -start - 1 : start; at < source.size && valueIn(source.pairs[at]) == other; at++) {
            add(value, (int) source.pairs[at]);
        }
    }

    private void removeIf(LongPredicate unwanted) {
        int kept = 0;
        for (int at = 0; at < size; at++) {
            if (!unwanted.test(pairs[at])) {
                pairs[kept++] = pairs[at];
            }
        }
        edits += size - kept;
        size = kept;
    }

    void forget(int value) {
        removeIf(pair -> valueIn(pair) == value);
    }

    void clear(int place) {
        removeIf(pair -> (int) pair == place);
    }

    void clearRegisters(long registers) {
        removeIf(pair -> !isSlot((int) pair) && (registers >>> (int) pair & 1) != 0);
    }

    IntList valuesIn(int place) {
        IntList values = new IntList();
        for (int at = 0; at < size; at++) {
            if ((int) pairs[at] == place) {
                values.add(valueIn(pairs[at]));
            }
        }
        return values;
    }

    /** Makes a place hold just these values. */
    void fill(int place, IntList values) {
        clear(place);
        for (int i = 0; i < values.size(); i++) {
            add(values.get(i), place);
        }
    }

    /** Keeps what another path agrees with, and returns whether that changes anything. */
    boolean intersect(Contents other) {
        Contents former = new Contents(this);
        removeIf(pair -> !other.holds((int) pair, valueIn(pair)) && !other.holds(ANYWHERE, valueIn(pair)));
        boolean changed = size != former.size;
        for (int at = 0; changed && at < former.size; at++) {
            if ((int) former.pairs[at] == ANYWHERE) {
                addAs(valueIn(former.pairs[at]), other, valueIn(former.pairs[at]));
            }
        }
        return changed;
    }
}
