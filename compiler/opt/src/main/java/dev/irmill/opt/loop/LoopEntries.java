package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code loop-simplify} pass: leads all edges into a loop through one block, as the other loop passes need. */
public final class LoopEntries {
    private LoopEntries() {}

    public static boolean run(Function function, PassContext context) {
        Loops loops = context.loops();
        Map<Loop, Set<Block>> several = new LinkedHashMap<>();
        for (Loop loop : loops.innerFirst()) {
            int edges = loop.header().predecessorCount();
            Set<Block> entering = edges > 2 ? Preheaders.enteringBlocks(loop, loops) : Set.of();
            if (entering.size() > 1 && entering.size() == edges - 1 && !callsOut(loops.blocksOf(loop))) {
                several.put(loop, entering);
            }
        }
        several.forEach((loop, entering) -> {
            Preheaders.of(loop, entering);
            context.fired(Rewrite.GATHER_ENTRIES);
        });
        return !several.isEmpty();
    }

    /** The later passes leave such a loop alone. */
    private static boolean callsOut(List<Block> blocks) {
        for (Block block : blocks) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.opcode().isCall() && at.intrinsic() == Intrinsic.NONE) {
                    return true;
                }
            }
        }
        return false;
    }
}
