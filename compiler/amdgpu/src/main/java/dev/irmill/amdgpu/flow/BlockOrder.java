package dev.irmill.amdgpu.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * The order in which a wave passes the blocks of a regular function.
 *
 * <p>Only a latch jumps backwards, a loop's blocks stand together, and a block is followed at once by those that it
 * dominates, short of any that lie outside its loop. To skip a block is therefore to skip all that depends on it.
 */
public final class BlockOrder {
    private final Loops loops;
    private final List<Block> blocks = new ArrayList<>();
    private final int[] positions;

    /**
     * The last block before each one that all its lanes have passed: its dominator, or the header of a loop around
     * that.
     */
    private final Block[] parents;

    private final BitSet inevitable = new BitSet();

    BlockOrder(Function function) {
        Dominators dominators = new Dominators(function);
        loops = new Loops(dominators);
        positions = new int[function.blockCount()];
        parents = new Block[function.blockCount()];
        List<List<Block>> children = new ArrayList<>();
        for (int i = 0; i < positions.length; i++) {
            children.add(new ArrayList<>());
        }
        for (Block block : loops.nestedOrder()) {
            Block dominator = dominators.idom(block);
            if (dominator != null) {
                parents[block.id()] = outsideLoops(dominator, block);
                children.get(parents[block.id()].id()).add(block);
            }
        }
        Deque<Block> work = new ArrayDeque<>(List.of(function.entry()));
        while (!work.isEmpty()) {
            Block block = work.pop();
            positions[block.id()] = blocks.size();
            blocks.add(block);
            List<Block> below = children.get(block.id());
            for (int i = below.size() - 1; i >= 0; i--) {
                work.push(below.get(i));
            }
        }
        findInevitable(children);
    }

    private Block outsideLoops(Block dominator, Block block) {
        Block parent = dominator;
        for (Loop loop = loops.loopOf(dominator); loop != null && !loops.contains(loop, block); loop = loop.parent()) {
            parent = loop.header();
        }
        return parent;
    }

    private void findInevitable(List<List<Block>> children) {
        int[] furthest = new int[positions.length];
        for (int position = blocks.size() - 1; position >= 0; position--) {
            Block block = blocks.get(position);
            int reach = position;
            for (int i = 0; i < block.successorCount(); i++) {
                reach = Math.max(reach, position(block.successor(i)));
            }
            for (Block child : children.get(block.id())) {
                inevitable.set(child.id(), reach <= position(child));
                reach = Math.max(reach, furthest[child.id()]);
            }
            furthest[block.id()] = reach;
        }
    }

    public List<Block> blocks() {
        return blocks;
    }

    public int position(Block block) {
        return positions[block.id()];
    }

    public Loops loops() {
        return loops;
    }

    /** Whether no edge leads past the block from its parent on, so that it never lacks lanes. */
    boolean isInevitable(Block block) {
        return inevitable.get(block.id());
    }

    /** Whether the lanes that run the second block are exactly those that ran the first. */
    public boolean rejoins(Block fork, Block join) {
        return isInevitable(join) && parents[join.id()] == fork;
    }
}
