package dev.irmill.ir.cfg;

import dev.irmill.ir.Block;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The natural loops of a function, and how they nest. A cycle with several entries is no loop here. */
public final class Loops {
    private final Dominators dominators;
    private final @Nullable Loop[] innermost;
    private final List<Loop> innerFirst = new ArrayList<>();
    private final List<Block> nestedOrder;

    public Loops(Dominators dominators) {
        this.dominators = dominators;
        this.innermost = new Loop[dominators.function().blockCount()];
        List<Block> order = dominators.reversePostOrder();
        Deque<Block> work = new ArrayDeque<>();
        for (int i = order.size() - 1; i >= 0; i--) {
            discover(order.get(i), work);
        }
        nestedOrder = innerFirst.isEmpty() ? order : nest(order);
    }

    /** Walks back from the latches. Inner loops are known by now, and are stepped over as a whole. */
    private void discover(Block header, Deque<Block> work) {
        for (int i = 0; i < header.predecessorCount(); i++) {
            if (dominators.dominates(header, header.predecessor(i))) {
                work.push(header.predecessor(i));
            }
        }
        if (work.isEmpty()) {
            return;
        }
        Loop loop = new Loop(header);
        innerFirst.add(loop);
        innermost[header.id()] = loop;
        loop.size = 1;
        while (!work.isEmpty()) {
            Block block = work.pop();
            Loop known = innermost[block.id()];
            while (known != null && known.parent != null) {
                known = known.parent;
            }
            if (known == null) {
                innermost[block.id()] = loop;
                loop.size++;
                pushPredecessors(block, work);
            } else if (known != loop) {
                known.parent = loop;
                loop.size += known.size;
                pushPredecessors(known.header(), work);
            }
        }
    }

    private void pushPredecessors(Block block, Deque<Block> work) {
        for (int i = 0; i < block.predecessorCount(); i++) {
            if (dominators.isReachable(block.predecessor(i))) {
                work.push(block.predecessor(i));
            }
        }
    }

    private List<Block> nest(List<Block> order) {
        Block[] nested = new Block[order.size()];
        int[] nextFree = new int[innermost.length];
        int nextOutside = 0;
        for (Block block : order) {
            Loop loop = innermost[block.id()];
            Loop headed = loop != null && loop.header() == block ? loop : null;
            Loop around = headed != null ? headed.parent : loop;
            int room = headed != null ? headed.size : 1;
            int position;
            if (around == null) {
                position = nextOutside;
                nextOutside += room;
            } else {
                position = nextFree[around.header().id()];
                nextFree[around.header().id()] += room;
            }
            nested[position] = block;
            if (headed != null) {
                headed.start = position;
                headed.depth = around == null ? 1 : around.depth + 1;
                nextFree[block.id()] = position + 1;
            }
        }
        return Arrays.asList(nested);
    }

    public Dominators dominators() {
        return dominators;
    }

    /** All loops, each before those around it. */
    public List<Loop> innerFirst() {
        return innerFirst;
    }

    /** A reverse post-order of the reachable blocks in which each loop's blocks stand together, header first. */
    public List<Block> nestedOrder() {
        return nestedOrder;
    }

    /** A loop's blocks, those of inner loops included, in reverse post-order. */
    public List<Block> blocksOf(Loop loop) {
        return nestedOrder.subList(loop.start, loop.start + loop.size);
    }

    /** The innermost loop around a block; null outside all loops, and for a block that is newer than this analysis. */
    public @Nullable Loop loopOf(Block block) {
        return block.id() < innermost.length ? innermost[block.id()] : null;
    }

    public int depth(Block block) {
        Loop loop = loopOf(block);
        return loop == null ? 0 : loop.depth;
    }

    public boolean contains(Loop loop, Block block) {
        return loop.contains(loopOf(block));
    }

    public boolean isHeader(Block block) {
        Loop loop = loopOf(block);
        return loop != null && loop.header() == block;
    }
}
