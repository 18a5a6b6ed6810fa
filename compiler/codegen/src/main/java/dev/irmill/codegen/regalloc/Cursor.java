package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.IntList;
import org.jspecify.annotations.Nullable;

/** The scan's place in the function, and the questions that depend on it. It only moves forward. */
final class Cursor {
    /**
     * A loop that the scan is in: a range of blocks.
     *
     * @param header the state on entry, to which each turn must come back
     */
    record Region(
            int first,
            int last,
            RegisterState.Snapshot header,
            @Nullable Region outer) {}

    private final Liveness liveness;
    private final int[] nextUses;

    /** One more than the last block whose entry, or exit, found the value live. */
    private final int[] liveInMarks;

    private final int[] liveOutMarks;
    private int block;
    private int position;
    private int exit;
    private float frequency;
    private @Nullable Region loop;

    Cursor(Liveness liveness) {
        this.liveness = liveness;
        nextUses = new int[liveness.valueCount];
        liveInMarks = new int[liveness.valueCount];
        liveOutMarks = new int[liveness.valueCount];
        for (int value = 0; value < nextUses.length; value++) {
            nextUses[value] = liveness.firstUse(value);
        }
    }

    void enterBlock(int index) {
        block = index;
        position = liveness.entry(index);
        exit = liveness.exit(index);
        frequency = liveness.blocks[index].frequency();
        mark(liveness.liveIn(index), liveInMarks);
        mark(liveness.liveOut(index), liveOutMarks);
        while (loop != null && loop.last() < index) {
            loop = loop.outer();
        }
    }

    private void mark(IntList values, int[] marks) {
        for (int i = 0; i < values.size(); i++) {
            marks[values.get(i)] = block + 1;
        }
    }

    void enterLoop(int last, RegisterState.Snapshot header) {
        loop = new Region(block, last, header, loop);
    }

    void advance() {
        position++;
    }

    int block() {
        return block;
    }

    int position() {
        return position;
    }

    int exit() {
        return exit;
    }

    float frequency() {
        return frequency;
    }

    @Nullable
    Region loop() {
        return loop;
    }

    /** The position of the value's first use after this one, or {@link Liveness#NEVER}. */
    int nextUse(int value) {
        int end = liveness.firstUse(value + 1);
        int use = nextUses[value];
        while (use < end && liveness.usePosition(use) <= position) {
            use++;
        }
        nextUses[value] = use;
        return use < end ? liveness.usePosition(use) : Liveness.NEVER;
    }

    /** Whether an instruction of this block reads the value no later than the next call. */
    boolean isUsedSoon(int value) {
        int use = nextUse(value);
        return use < exit && use <= liveness.nextCall(position);
    }

    boolean isLiveIn(int value) {
        return liveInMarks[value] == block + 1;
    }

    boolean isLiveOut(int value) {
        return liveOutMarks[value] == block + 1;
    }

    /** Whether the value is needed after the current instruction. */
    boolean survives(int value) {
        return isLiveOut(value) || nextUse(value) <= exit;
    }

    /** Whether the next turn of the innermost loop expects the value in a register. */
    boolean isExpectedByLoop(int value) {
        return loop != null && loop.header().registerOf(value) != RegisterState.HOME;
    }
}
