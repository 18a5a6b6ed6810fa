package dev.irmill.ir;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The blocks that a terminator or a phi names. For a terminator in a block it keeps their edge lists current. */
final class Targets {
    private static final int INDEXED_FROM = 512;

    private static final Block[] NO_BLOCKS = {};
    private static final int[] NO_EDGES = {};

    private int count;

    // As with operands, two stand here, and the arrays hold any others at their own indices.
    private @Nullable Block first;
    private @Nullable Block second;
    private Block[] further;

    /** Whether the edges exist. If so, the next three fields say where each stands in its block's list. */
    private boolean connected;

    private int firstEdge;
    private int secondEdge;
    private int[] furtherEdges = NO_EDGES;

    /** In a huge phi, where each block was last seen, so that editing all of its entries is not quadratic. */
    private @Nullable Map<Block, Integer> hints;

    Targets(Block[] blocks) {
        count = blocks.length;
        first = count > 0 ? blocks[0] : null;
        second = count > 1 ? blocks[1] : null;
        further = count > 2 ? blocks : NO_BLOCKS;
    }

    int count() {
        return count;
    }

    @SuppressWarnings("NullAway") // A slot below the count has a block.
    Block get(int slot) {
        if (Objects.checkIndex(slot, count) == 0) {
            return first;
        }
        return slot == 1 ? second : further[slot];
    }

    /** A slot that holds the block, or -1. */
    int indexOf(Block block) {
        if (count >= INDEXED_FROM) {
            return indexOfByHint(block);
        }
        for (int slot = 0; slot < count; slot++) {
            if (get(slot) == block) {
                return slot;
            }
        }
        return -1;
    }

    private int indexOfByHint(Block block) {
        if (hints == null) {
            hints = new HashMap<>();
            for (int slot = count - 1; slot >= 0; slot--) {
                hints.put(get(slot), slot);
            }
        }
        Integer hint = hints.get(block);
        for (int step = 0; hint != null && step < count; step++) {
            int slot = (hint + step) % count;
            if (get(slot) == block) {
                hints.put(block, slot);
                return slot;
            }
        }
        return -1;
    }

    Targets copy() {
        Targets copy = new Targets(NO_BLOCKS);
        copy.count = count;
        copy.first = first;
        copy.second = second;
        copy.further = count > 2 ? Arrays.copyOf(further, count) : NO_BLOCKS;
        return copy;
    }

    void connect(Instruction owner) {
        connected = true;
        if (furtherEdges.length < further.length) {
            furtherEdges = new int[further.length];
        }
        for (int slot = 0; slot < count; slot++) {
            edgeMoved(slot, get(slot).addEdge(owner, slot));
        }
    }

    void disconnect() {
        for (int slot = count - 1; slot >= 0; slot--) {
            dropEdge(slot);
        }
        connected = false;
    }

    void set(Instruction owner, int slot, Block block) {
        dropEdge(Objects.checkIndex(slot, count));
        place(owner, slot, block);
    }

    void add(Instruction owner, Block block) {
        if (count >= Math.max(2, further.length)) {
            further = Arrays.copyOf(further, count * 2);
            furtherEdges = connected ? Arrays.copyOf(furtherEdges, further.length) : NO_EDGES;
        }
        place(owner, count++, block);
    }

    /** Removes a target by moving the last one into its slot. */
    void remove(Instruction owner, int slot) {
        set(owner, slot, get(count - 1));
        dropEdge(count - 1);
        count--;
    }

    void edgeMoved(int slot, int index) {
        switch (slot) {
            case 0 -> firstEdge = index;
            case 1 -> secondEdge = index;
            default -> furtherEdges[slot] = index;
        }
    }

    private void place(Instruction owner, int slot, Block block) {
        switch (slot) {
            case 0 -> first = block;
            case 1 -> second = block;
            default -> further[slot] = block;
        }
        if (hints != null) {
            hints.put(block, slot);
        }
        if (connected) {
            edgeMoved(slot, block.addEdge(owner, slot));
        }
    }

    private void dropEdge(int slot) {
        if (connected) {
            get(slot).removeEdge(edgeIndex(slot));
        }
    }

    private int edgeIndex(int slot) {
        return switch (slot) {
            case 0 -> firstEdge;
            case 1 -> secondEdge;
            default -> furtherEdges[slot];
        };
    }
}
