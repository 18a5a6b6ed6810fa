package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import java.util.HashSet;
import java.util.Set;

/** The way into a loop. */
final class Preheaders {
    private Preheaders() {}

    /** The header's predecessors outside the loop; none if an edge from one cannot be redirected. */
    static Set<Block> enteringBlocks(Loop loop, Loops loops) {
        Block header = loop.header();
        Set<Block> entering = new HashSet<>();
        for (int i = 0; i < header.predecessorCount(); i++) {
            Block source = header.predecessor(i);
            if (!loops.contains(loop, source)) {
                if (!CfgEdits.canSplitEdge(source, header.predecessorSlot(i))) {
                    return Set.of();
                }
                entering.add(source);
            }
        }
        return entering;
    }

    /** The one block that leads into the loop and nowhere else, made if need be. */
    static Block of(Loop loop, Set<Block> entering) {
        Block first = entering.iterator().next();
        if (entering.size() == 1 && first.terminator().opcode() == Opcode.BR) {
            return first;
        }
        return CfgEdits.gatherPredecessors(loop.header(), entering);
    }
}
