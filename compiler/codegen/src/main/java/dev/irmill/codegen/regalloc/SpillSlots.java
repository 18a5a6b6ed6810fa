package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives slots to the values whose home is read.
 *
 * <p>A block parameter shares a slot with its arguments where their lives do not overlap, so that a variable which
 * stays in memory is not copied from slot to slot. These families then share slots with one another when one has ended
 * before the other begins.
 */
final class SpillSlots {
    private static final int BASE_BUDGET = 1_000_000;

    private final Liveness liveness;
    private final BitSet spilled;
    private final int[] slots;
    private final int[] families;

    /** By family: the first and last point of each piece of its life. Position p reads at 2p and writes at 2p + 1. */
    private final @Nullable IntList[] lives;

    SpillSlots(Liveness liveness, MovePlan plan, boolean share) {
        this.liveness = liveness;
        spilled = plan.valuesWithSlots();
        int size = spilled.length();
        slots = new int[size];
        families = new int[size];
        lives = new IntList[size];
        if (size == 0) {
            return;
        }
        for (int value = spilled.nextSetBit(0); value >= 0; value = spilled.nextSetBit(value + 1)) {
            families[value] = value;
            if (share && !liveness.isHomebound(value)) {
                lives[value] = new IntList();
            } else {
                slots[value] = newSlot(value);
            }
        }
        findLives();
        joinFamilies();
        packFamilies();
    }

    boolean hasSlot(int value) {
        return spilled.get(value);
    }

    int slotOf(int value) {
        return slots[family(value)];
    }

    private int sizeOf(int value) {
        return liveness.file.spillSize(liveness.function.registerClass(value));
    }

    private int newSlot(int value) {
        return liveness.function.frame().addSlot(sizeOf(value), sizeOf(value));
    }

    private void findLives() {
        long[][] pieces = new long[lives.length][];
        int[] counts = new int[lives.length];
        for (int block = 0; block < liveness.blocks.length; block++) {
            IntList liveOut = liveness.liveOut(block);
            for (int i = 0; i < liveOut.size() && liveOut.get(i) < lives.length; i++) {
                if (lives[liveOut.get(i)] != null) {
                    addPiece(pieces, counts, liveOut.get(i), block, 2 * liveness.exit(block) + 1);
                }
            }
        }
        for (int value = spilled.nextSetBit(0); value >= 0; value = spilled.nextSetBit(value + 1)) {
            IntList life = lives[value];
            if (life == null) {
                continue;
            }
            for (int use = liveness.firstUse(value); use < liveness.firstUse(value + 1); use++) {
                addPiece(pieces, counts, value, liveness.useBlock(use), 2 * liveness.usePosition(use));
            }
            Arrays.sort(pieces[value], 0, counts[value]);
            for (int i = 0; i < counts[value]; i++) {
                append(life, (int) (pieces[value][i] >>> Integer.SIZE), (int) pieces[value][i]);
            }
        }
    }

    private void addPiece(long[][] pieces, int[] counts, int value, int block, int last) {
        if (counts[value] == 0) {
            pieces[value] = new long[4];
        } else if (counts[value] == pieces[value].length) {
            pieces[value] = Arrays.copyOf(pieces[value], counts[value] * 2);
        }
        int start = liveness.startIn(value, block);
        long first = start == liveness.entry(block) ? 2L * start : 2L * start + 1;
        pieces[value][counts[value]++] = first << Integer.SIZE | last;
    }

    private static void append(IntList life, int first, int last) {
        if (!life.isEmpty() && first <= life.last() + 1) {
            life.set(life.size() - 1, Math.max(life.last(), last));
        } else {
            life.add(first);
            life.add(last);
        }
    }

    private void joinFamilies() {
        long budget = BASE_BUDGET + 64L * liveness.valueCount;
        for (MachineBlock block : liveness.blocks) {
            for (int edge = 0; edge < block.successors().size() && budget > 0; edge++) {
                int[] arguments = block.arguments(edge);
                int[] parameters = block.successors().get(edge).parameters();
                for (int i = 0; i < arguments.length; i++) {
                    if (hasSlot(arguments[i]) && hasSlot(parameters[i])) {
                        budget -= join(family(parameters[i]), family(arguments[i]));
                    }
                }
            }
        }
    }

    /** Makes one family of two, unless they overlap. Returns the work that it took. */
    private int join(int first, int second) {
        IntList left = lives[first];
        IntList right = lives[second];
        if (first == second || left == null || right == null || sizeOf(first) != sizeOf(second)) {
            return 0;
        }
        IntList merged = new IntList(left.size() + right.size());
        int l = 0;
        int r = 0;
        while (l < left.size() || r < right.size()) {
            boolean fromLeft = r == right.size() || (l < left.size() && left.get(l) < right.get(r));
            IntList from = fromLeft ? left : right;
            int at = fromLeft ? l : r;
            if (!merged.isEmpty() && from.get(at) <= merged.last()) {
                return left.size() + right.size();
            }
            append(merged, from.get(at), from.get(at + 1));
            l += fromLeft ? 2 : 0;
            r += fromLeft ? 0 : 2;
        }
        families[second] = first;
        lives[first] = merged;
        lives[second] = null;
        return l + r;
    }

    private int family(int value) {
        int root = value;
        while (families[root] != root) {
            families[root] = families[families[root]];
            root = families[root];
        }
        return root;
    }

    /** A sweep over the families' beginnings and ends. */
    private void packFamilies() {
        long[] events = new long[2 * spilled.cardinality()];
        int count = 0;
        for (int value = spilled.nextSetBit(0); value >= 0; value = spilled.nextSetBit(value + 1)) {
            IntList life = lives[value];
            if (life != null) {
                events[count++] = (2L * life.get(0)) << Integer.SIZE | value;
                events[count++] = (2L * life.last() + 1) << Integer.SIZE | value;
            }
        }
        Arrays.sort(events, 0, count);
        Map<Integer, IntList> freeBySize = new HashMap<>();
        for (int i = 0; i < count; i++) {
            int value = (int) events[i];
            IntList free = freeBySize.computeIfAbsent(sizeOf(value), size -> new IntList());
            if ((events[i] >>> Integer.SIZE & 1) != 0) {
                free.add(slots[value]);
            } else {
                slots[value] = free.isEmpty() ? newSlot(value) : free.removeLast();
            }
        }
    }
}
