package dev.irmill.opt.loop;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.BlockDuplicator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The {@code loop-rotate} pass: turns {@code while (c) body} into {@code if (c) do body while (c)} by copying the
 * header for the edges that enter the loop. An iteration then takes one branch, not two, and the body is sure to run
 * once the loop is entered, so that its loads can be hoisted.
 */
public final class LoopRotation {
    private static final int MAX_HEADER = 16;

    private LoopRotation() {}

    public static boolean run(Function function, PassContext context) {
        Loops loops = context.loops();
        List<Loop> all = loops.innerFirst();
        if (all.isEmpty() || function.has(Attr.MINSIZE)) {
            return false;
        }
        List<Loop> chosen = new ArrayList<>();
        for (int i = all.size() - 1; i >= 0; i--) {
            if (testsAtTop(all.get(i), loops)) {
                chosen.add(all.get(i));
            }
        }
        BlockDuplicator duplicator = new BlockDuplicator(function);
        for (Loop loop : chosen) {
            Block header = loop.header();
            if (!duplicator.canCopy(header, MAX_HEADER)) {
                context.missed(
                        header.terminator(),
                        "HeaderNotCopied",
                        () -> "the loop's header is too long to copy, or must not be");
                continue;
            }
            Set<Block> entering = Preheaders.enteringBlocks(loop, loops);
            int inside = loops.contains(loop, header.successor(0)) ? 0 : 1;
            if (entering.isEmpty()) {
                continue;
            }
            if (header.successor(inside).predecessorCount() > 1) {
                CfgEdits.splitEdge(header, inside);
            }
            duplicator.copyFor(header, entering, null);
            moveHintsTo(header);
            context.fired(Rewrite.ROTATE_LOOP);
        }
        return duplicator.finish(context);
    }

    /** The old header is the new latch. */
    private static void moveHintsTo(Block latch) {
        for (Block source : latch.predecessors()) {
            MetadataNode hints = source.terminator().metadata().get(LoopHints.KIND);
            if (hints != null && source.successorCount() == 1) {
                new LoopHints(hints).attachTo(latch.terminator());
                new LoopHints(null).attachTo(source.terminator());
            }
        }
    }

    /** Whether the header can leave the loop and no latch can. */
    private static boolean testsAtTop(Loop loop, Loops loops) {
        Block header = loop.header();
        if (header.terminator().opcode() != Opcode.COND_BR || !exits(header, loop, loops)) {
            return false;
        }
        for (int i = 0; i < header.predecessorCount(); i++) {
            Block source = header.predecessor(i);
            if (loops.contains(loop, source) && exits(source, loop, loops)) {
                return false;
            }
        }
        return true;
    }

    static boolean exits(Block block, Loop loop, Loops loops) {
        for (int slot = 0; slot < block.successorCount(); slot++) {
            if (!loops.contains(loop, block.successor(slot))) {
                return true;
            }
        }
        return false;
    }
}
