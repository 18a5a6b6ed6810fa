package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.regalloc.RegisterState.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the scan decided, before slots exist: each block's new sequence, and the moves in it and on its edges.
 *
 * <p>Moves come in groups that happen at once. Either end of a move is a register or {@link RegisterState#HOME}. A move
 * of a value to its own home is a <em>late store</em>, which is dropped if the value is stored at its definition.
 */
final class MovePlan {
    static final int NO_GROUP = -1;

    private static final int MOVE_FIELDS = 4;

    /** An edge on which values move. */
    record Edge(MachineBlock source, MachineBlock target, int group) {}

    private final Liveness liveness;
    private final IntList moves = new IntList(64);
    private final IntList groupStarts = new IntList(16);
    private final float[] lateStoreCosts;
    private final byte[] defRegisters;
    private final BitSet needsSlot = new BitSet();
    private final List<Edge> edges = new ArrayList<>();

    /** By block: instructions, and the negative items of {@link #groupItem} and {@link #definitionItem}. */
    private final @Nullable IntList[] sequences;

    private final @Nullable Snapshot[] entries;
    private final @Nullable Snapshot[] exits;

    MovePlan(Liveness liveness) {
        this.liveness = liveness;
        lateStoreCosts = new float[liveness.valueCount];
        defRegisters = new byte[liveness.valueCount];
        sequences = new IntList[liveness.blocks.length];
        entries = new Snapshot[liveness.blocks.length];
        exits = new Snapshot[liveness.blocks.length];
        groupStarts.add(0);
    }

    // Planning

    /** Adds to the open group a move that gives {@code target} the value {@code source}, often the same one. */
    void move(int target, int to, int source, int from) {
        moves.add(target);
        moves.add(to);
        moves.add(source);
        moves.add(from);
        if (from == RegisterState.HOME) {
            noteRead(source);
        }
    }

    void lateStore(int value, int from, float frequency) {
        move(value, RegisterState.HOME, value, from);
        lateStoreCosts[value] += frequency;
    }

    /** Notes that the value's home is read. */
    void noteRead(int value) {
        if (!liveness.recipes.contains(value)) {
            needsSlot.set(value);
        }
    }

    /** Ends the open group, and returns its number, or {@link #NO_GROUP} if it is empty. */
    int closeGroup() {
        if (groupStarts.last() == moves.size() / MOVE_FIELDS) {
            return NO_GROUP;
        }
        groupStarts.add(moves.size() / MOVE_FIELDS);
        return groupStarts.size() - 2;
    }

    static int groupItem(int group) {
        return ~(group << 1);
    }

    /** The item that marks where a value could be stored at its definition. */
    int definitionItem(int value, int register) {
        defRegisters[value] = (byte) register;
        return ~(value << 1 | 1);
    }

    void addEdge(MachineBlock source, MachineBlock target, int group) {
        edges.add(new Edge(source, target, group));
    }

    void setEntry(int block, Snapshot state) {
        entries[block] = state;
    }

    void finishBlock(int block, IntList sequence, Snapshot state) {
        sequences[block] = sequence;
        exits[block] = state;
    }

    // Reading

    /** The state on entry; null for a block that simply goes on from its only predecessor. */
    @Nullable
    Snapshot entry(int block) {
        return entries[block];
    }

    Snapshot exit(int block) {
        return Objects.requireNonNull(exits[block]);
    }

    IntList sequence(int block) {
        return Objects.requireNonNull(sequences[block]);
    }

    List<Edge> edges() {
        return edges;
    }

    static boolean isDefinition(int item) {
        return (~item & 1) != 0;
    }

    /** The group or value of a negative item. */
    static int subject(int item) {
        return ~item >> 1;
    }

    int defRegister(int value) {
        return defRegisters[value];
    }

    BitSet valuesWithSlots() {
        return needsSlot;
    }

    boolean isStoredAtDefinition(int value) {
        return needsSlot.get(value)
                && (liveness.isHomebound(value) || liveness.defFrequency(value) <= lateStoreCosts[value]);
    }

    /** A group's moves are numbered from this up to the next group's first. */
    int firstMove(int group) {
        return groupStarts.get(group);
    }

    int target(int move) {
        return moves.get(move * MOVE_FIELDS);
    }

    int to(int move) {
        return moves.get(move * MOVE_FIELDS + 1);
    }

    int source(int move) {
        return moves.get(move * MOVE_FIELDS + 2);
    }

    int from(int move) {
        return moves.get(move * MOVE_FIELDS + 3);
    }
}
