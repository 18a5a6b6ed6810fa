package dev.irmill.amdgpu.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Job;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds the path of a wave through a regular function, and with it which values are divergent.
 *
 * <p>The wave passes the blocks in {@link BlockOrder}, and always goes on to the first block that any lane wants. Lanes
 * that want a later one are parked in a mask of that block, which gathers them when the wave arrives. This is partial
 * linearization (Moll and Hack, PLDI 2018): a uniform branch stays a real branch, and the source's graph needs no
 * helper blocks or flags, whatever its breaks, continues and returns.
 *
 * <pre>
 * A: if (c) goto B; else goto C      A: park !c at C             waiting: none
 * B: goto D                          B: park all at D            waiting: C
 * C: goto D                          C: gather                   waiting: D
 * D:                                 D: gather, and keep C's     waiting: none
 * </pre>
 *
 * <p>The same walk tells divergence that comes from control. A block that gathers may hold lanes from several edges, so
 * its phis are divergent; a loop is divergent if lanes are parked beyond it while it goes on. As that can make more
 * branches divergent, the walk is repeated until nothing changes. Sets of blocks are sets of positions.
 */
public final class WaveFlow {
    private final BlockOrder order;
    private final Divergence divergence;

    /** For each block, the later ones at which lanes may be parked while it runs. */
    private final BitSet[] waiting;

    private final BitSet gathering = new BitSet();
    private final BitSet enteredDirectly = new BitSet();
    private final BitSet enteredByFork = new BitSet();
    private boolean headerLearned;

    public WaveFlow(Function function, Job job) {
        order = new BlockOrder(function);
        divergence = new Divergence(function, order.loops());
        waiting = new BitSet[order.blocks().size()];
        Arrays.setAll(waiting, position -> new BitSet());
        int known;
        do {
            job.poll();
            known = divergence.discoveries();
            headerLearned = false;
            enteredDirectly.clear();
            order.blocks().forEach(this::visit);
        } while (headerLearned || known != divergence.discoveries());
    }

    private void visit(Block block) {
        if (gathers(block) && block.predecessorCount() > 1) {
            block.phis().forEach(divergence::mark);
        }
        BitSet parked = waiting(block);
        if (mayBeEmpty(block)) {
            flow(parked, parked.nextSetBit(0));
        }
        if (divergence.isDivergent(block.terminator())) {
            Block nearer = block.successor(nearerSuccessor(block));
            Block further = block.successor(1 - nearerSuccessor(block));
            parked.set(order.position(further));
            markLoopsLeft(block, further, jump(block, nearer, parked));
            enteredByFork.set(order.position(nearer));
            return;
        }
        for (int i = 0; i < block.successorCount(); i++) {
            jump(block, block.successor(i), waiting(block));
        }
    }

    /** Follows the active lanes to a block, and returns where the wave goes. */
    private Block jump(Block from, Block target, BitSet parked) {
        Block next = next(target, parked);
        if (next == target) {
            enteredDirectly.set(order.position(target));
        } else {
            parked.set(order.position(target));
            markLoopsLeft(from, target, next);
        }
        boolean learned = flow(parked, order.position(next));
        headerLearned |= learned && order.position(next) <= order.position(from);
        return next;
    }

    private boolean flow(BitSet parked, int position) {
        int before = waiting[position].cardinality();
        waiting[position].or(parked);
        if (parked.get(position)) {
            waiting[position].clear(position);
            gathering.set(position);
        }
        return waiting[position].cardinality() > before;
    }

    private void markLoopsLeft(Block from, Block parkedAt, Block next) {
        Loops loops = order.loops();
        for (Loop loop = loops.loopOf(from); loop != null && !loops.contains(loop, parkedAt); loop = loop.parent()) {
            if (loops.contains(loop, next)) {
                divergence.mark(loop);
            }
        }
    }

    public BlockOrder order() {
        return order;
    }

    public Divergence divergence() {
        return divergence;
    }

    /** The blocks at which lanes may be parked while this one runs, in a new set. */
    public BitSet waiting(Block block) {
        return (BitSet) waiting[order.position(block)].clone();
    }

    /** Where the wave goes when its active lanes want this block, and others are parked at those. */
    public Block next(Block wanted, BitSet parked) {
        int first = parked.nextSetBit(0);
        return first >= 0 && first < order.position(wanted) ? order.blocks().get(first) : wanted;
    }

    /** Which of a fork's two successors comes first. */
    public int nearerSuccessor(Block fork) {
        return order.position(fork.successor(0)) < order.position(fork.successor(1)) ? 0 : 1;
    }

    /** Whether lanes may be parked at this block when the wave arrives. */
    public boolean gathers(Block block) {
        return gathering.get(order.position(block));
    }

    /** Whether the wave may arrive with active lanes that want this block. */
    public boolean isEnteredDirectly(Block block) {
        return enteredDirectly.get(order.position(block));
    }

    /** Whether the wave may find no lanes for this block. It then skips it: no block runs with an empty mask. */
    public boolean mayBeEmpty(Block block) {
        int position = order.position(block);
        boolean split = gathering.get(position) || enteredByFork.get(position);
        return split && !order.isInevitable(block) && !waiting[position].isEmpty();
    }
}
