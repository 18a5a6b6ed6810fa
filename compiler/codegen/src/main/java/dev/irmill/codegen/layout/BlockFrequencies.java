package dev.irmill.codegen.layout;

import dev.irmill.ir.Block;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import java.util.List;

/**
 * How often each block of the IR runs for each call of its function.
 *
 * <p>One pass pours the entry's frequency through the blocks. A loop is poured through once; what leaves it in that
 * turn tells how many turns it makes, and its blocks and exits are then scaled up so that all that entered also leaves.
 */
public final class BlockFrequencies {
    private static final float FEWEST_TURNS = 4;
    private static final float MOST_TURNS = 64;
    private static final float LEAST = 1e-9f;
    private static final float GREATEST = 1e9f;

    /** Loops deeper than this count as straight code, which keeps the work linear. */
    private static final int DEEPEST = 12;

    private final Loops loops;
    private final BranchProbabilities probabilities;
    private final float[] frequencies;
    private final boolean[] warm;

    public BlockFrequencies(Loops loops) {
        this.loops = loops;
        probabilities = new BranchProbabilities(loops);
        List<Block> order = loops.nestedOrder();
        frequencies = new float[loops.dominators().function().blockCount()];
        warm = new boolean[frequencies.length];
        boolean[] poured = new boolean[frequencies.length];
        frequencies[order.get(0).id()] = 1;
        warm[order.get(0).id()] = true;
        for (int i = 0; i < order.size(); i++) {
            Block block = order.get(i);
            poured[block.id()] = true;
            for (int slot = 0; slot < block.successorCount(); slot++) {
                int target = block.successor(slot).id();
                if (!poured[target]) {
                    frequencies[target] += frequencies[block.id()] * probabilities.of(block, slot);
                    warm[target] |= warm[block.id()] && !probabilities.isCold(block, slot);
                }
            }
            Loop following = i + 1 < order.size() ? loops.loopOf(order.get(i + 1)) : null;
            for (Loop loop = loops.loopOf(block); loop != null && !loop.contains(following); loop = loop.parent()) {
                if (loop.depth() <= DEEPEST) {
                    scaleUp(loop, poured);
                }
            }
        }
    }

    private void scaleUp(Loop loop, boolean[] poured) {
        List<Block> blocks = loops.blocksOf(loop);
        float entering = frequencies[loop.header().id()];
        float returning = 0;
        Block header = loop.header();
        for (int i = 0; i < header.predecessorCount(); i++) {
            Block latch = header.predecessor(i);
            if (loops.contains(loop, latch)) {
                returning += frequencies[latch.id()] * probabilities.of(latch, header.predecessorSlot(i));
            }
        }
        float turns = returning < entering ? Math.min(entering / (entering - returning), MOST_TURNS) : MOST_TURNS;
        for (Block block : blocks) {
            for (int slot = 0; slot < block.successorCount(); slot++) {
                int target = block.successor(slot).id();
                if (!poured[target]) {
                    frequencies[target] += (turns - 1) * frequencies[block.id()] * probabilities.of(block, slot);
                }
            }
            frequencies[block.id()] *= loop.depth() == 1 ? Math.max(turns, FEWEST_TURNS) : turns;
        }
    }

    public float of(Block block) {
        float frequency = frequencies[block.id()];
        return frequency > LEAST ? Math.min(frequency, GREATEST) : LEAST;
    }

    /** The share of its block's runs on which an edge is taken. */
    public float probability(Block block, int successor) {
        return probabilities.of(block, successor);
    }

    /** Whether only cold edges lead to the block. */
    public boolean isCold(Block block) {
        return !warm[block.id()];
    }
}
