package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.memory.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What code motion needs to know of a loop's contents. */
final class LoopSummary {
    private static final int MAX_WRITERS = 96;

    final Set<Block> entering;
    private final List<Instruction> writers = new ArrayList<>();
    private final Dominators dominators;

    /** The deepest blocks that every iteration passes: all that go round, and all that go round or leave. */
    private final Block aboveLatches;

    private final Block aboveEnds;
    private boolean mayStop;
    private boolean hasCalls;
    private int size;

    LoopSummary(Loop loop, Loops loops) {
        dominators = loops.dominators();
        entering = Preheaders.enteringBlocks(loop, loops);
        Block latches = null;
        Block header = loop.header();
        for (int i = 0; i < header.predecessorCount(); i++) {
            Block source = header.predecessor(i);
            if (loops.contains(loop, source)) {
                latches = latches == null ? source : dominators.commonDominator(latches, source);
            }
        }
        aboveLatches = Objects.requireNonNull(latches);
        Block ends = aboveLatches;
        for (Block block : loops.blocksOf(loop)) {
            // An inner cycle may never end, which for what follows it is as good as leaving.
            if (LoopRotation.exits(block, loop, loops) || (block != header && closesCycle(block))) {
                ends = dominators.commonDominator(ends, block);
            }
            for (Instruction at = block.first(); at != null; at = at.next()) {
                note(at);
            }
        }
        aboveEnds = ends;
    }

    /** Every cycle, also one with several entries, has an edge that goes back in reverse post-order. */
    private boolean closesCycle(Block block) {
        for (int i = 0; i < block.predecessorCount(); i++) {
            Block source = block.predecessor(i);
            if (dominators.isReachable(source) && dominators.orderIndex(source) >= dominators.orderIndex(block)) {
                return true;
            }
        }
        return false;
    }

    private void note(Instruction instruction) {
        size++;
        if (!instruction.opcode().isPure()) {
            if (writers.size() <= MAX_WRITERS && Effects.mayWrite(instruction)) {
                writers.add(instruction);
            }
            mayStop |= !Effects.alwaysContinues(instruction);
            hasCalls |= instruction.opcode().isCall() && instruction.intrinsic() == Intrinsic.NONE;
        }
    }

    int size() {
        return size;
    }

    boolean hasCalls() {
        return hasCalls;
    }

    boolean runsEachIteration(Block block) {
        return dominators.dominates(block, aboveLatches);
    }

    /** Whether a block is sure to run once the loop is entered. */
    boolean isSureToRun(Block block) {
        return !mayStop && dominators.dominates(block, aboveEnds);
    }

    boolean mayWrite(Location location, AliasAnalysis alias) {
        if (writers.size() > MAX_WRITERS) {
            return true;
        }
        for (Instruction writer : writers) {
            if (alias.mayWrite(writer, location)) {
                return true;
            }
        }
        return false;
    }
}
