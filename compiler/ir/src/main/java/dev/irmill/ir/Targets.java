package dev.irmill.ir;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The blocks that a terminator or a phi names. For a terminator in a block it keeps their edge lists current. */
final class Targets {
    private static final int INDEXED_FROM = 512;

    private Block[] blocks;
    private int count;

    /** Where each edge stands in its block's list; null while there are no edges. */
    private int @Nullable [] edgeIndices;

    /** In a huge phi, where each block was last seen, so that editing all of its entries is not quadratic. */
    private @Nullable Map<Block, Integer> hints;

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

    /** A slot that holds the block, or -1. */
    int indexOf(Block block) {
        if (count >= INDEXED_FROM) {
            return indexOfByHint(block);
        }
        for (int slot = 0; slot < count; slot++) {
            if (blocks[slot] == block) {
                return slot;
            }
        }
        return -1;
    }

    private int indexOfByHint(Block block) {
        if (hints == null) {
            hints = new HashMap<>();
            for (int slot = count - 1; slot >= 0; slot--) {
                hints.put(blocks[slot], slot);
            }
        }
        Integer hint = hints.get(block);
        for (int step = 0; hint != null && step < count; step++) {
            int slot = (hint + step) % count;
            if (blocks[slot] == block) {
                hints.put(block, slot);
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
        if (hints != null) {
            hints.put(block, slot);
        }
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
