package dev.irmill.ir;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The blocks that a terminator or a phi names. For a terminator in a block it keeps their edge lists current. */
final class Targets {
    private Block[] blocks;
    private int count;

    /** Where each edge stands in its block's list; null while there are no edges. */
    private int @Nullable [] edgeIndices;

    Targets(Block[] blocks) {
        this.blocks = blocks;
        this.count = blocks.length;
    }

    int count() {
        return count;
    }

    Block get(int slot) {
        return blocks[Objects.checkIndex(slot, count)];
    }

    int indexOf(Block block) {
        for (int slot = 0; slot < count; slot++) {
            if (blocks[slot] == block) {
                return slot;
            }
        }
        return -1;
    }

    Targets copy() {
        return new Targets(Arrays.copyOf(blocks, count));
    }

    void connect(Instruction owner) {
        int[] indices = new int[blocks.length];
        edgeIndices = indices;
        for (int slot = 0; slot < count; slot++) {
            indices[slot] = blocks[slot].addEdge(owner, slot);
        }
    }

    void disconnect() {
        for (int slot = count - 1; slot >= 0; slot--) {
            dropEdge(slot);
        }
        edgeIndices = null;
    }

    void set(Instruction owner, int slot, Block block) {
        dropEdge(Objects.checkIndex(slot, count));
        place(owner, slot, block);
    }

    void add(Instruction owner, Block block) {
        if (count == blocks.length) {
            blocks = Arrays.copyOf(blocks, Math.max(2, count * 2));
            edgeIndices = edgeIndices == null ? null : Arrays.copyOf(edgeIndices, blocks.length);
        }
        place(owner, count++, block);
    }

    /** Removes a target by moving the last one into its slot. */
    void remove(Instruction owner, int slot) {
        set(owner, slot, blocks[count - 1]);
        dropEdge(--count);
    }

    void edgeMoved(int slot, int index) {
        Objects.requireNonNull(edgeIndices)[slot] = index;
    }

    private void place(Instruction owner, int slot, Block block) {
        blocks[slot] = block;
        if (edgeIndices != null) {
            edgeIndices[slot] = block.addEdge(owner, slot);
        }
    }

    private void dropEdge(int slot) {
        if (edgeIndices != null) {
            blocks[slot].removeEdge(edgeIndices[slot]);
        }
    }
}
