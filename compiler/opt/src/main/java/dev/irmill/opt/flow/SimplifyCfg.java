package dev.irmill.opt.flow;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.Phis;
import java.util.List;

/**
 * The {@code simplifycfg} pass. It tries the local rewrites of {@link TerminatorFolding}, {@link BlockMerging},
 * {@link BranchMerging}, {@link StoreSinking} and {@link IfConversion} on each block, and again around each block that changed.
 */
public final class SimplifyCfg {
    private static final int MAX_ROUNDS = 6;

    private SimplifyCfg() {}

    public static boolean run(Function function, PassContext context) {
        boolean changed = cutAfterNoReturn(function, context);
        changed |= CfgEdits.removeUnreachable(function);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            boolean swept = sweep(function, context);
            if (swept) {
                CfgEdits.removeUnreachable(function);
            }
            boolean threaded = round == 0 && JumpThreading.threadEmptyBlocks(function, context);
            if (!swept && !threaded) {
                break;
            }
            changed = true;
            context.poll();
        }
        return changed;
    }

    /**
     * Goes from the last block to the first, so that inner and later constructs are simple before the outer are tried.
     */
    private static boolean sweep(Function function, PassContext context) {
        boolean changed = false;
        List<Block> blocks = function.blocks();
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            while (block.isPlaced() && simplify(block, context)) {
                changed = true;
            }
        }
        return changed;
    }

    /** Applies the first rewrite that fits, and returns whether one did. */
    private static boolean simplify(Block block, PassContext context) {
        if (block.predecessorCount() == 0 && !block.isEntry()) {
            return false;
        }
        if (Phis.removeTrivial(block)) {
            context.fired(Rewrite.TRIVIAL_PHI);
            return true;
        }
        return TerminatorFolding.fold(block, context)
                || BlockMerging.absorbSuccessor(block, context)
                || BlockMerging.bypassEmpty(block, context)
                || BranchMerging.compareChainToSwitch(block, context)
                || StoreSinking.sinkInto(block, context)
                || IfConversion.convert(block, context)
                || BranchMerging.joinConditions(block, context);
    }

    private static boolean cutAfterNoReturn(Function function, PassContext context) {
        boolean changed = false;
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                Instruction next = at.next();
                if (at.opcode() == Opcode.CALL
                        && next != null
                        && next.opcode() != Opcode.UNREACHABLE
                        && neverReturns(at)) {
                    CfgEdits.makeUnreachable(next);
                    context.fired(Rewrite.CUT_AFTER_NORETURN);
                    changed = true;
                }
            }
        }
        return changed;
    }

    private static boolean neverReturns(Instruction call) {
        if (call.intrinsic() == Intrinsic.ASSUME) {
            return call.operand(0) instanceof Constant condition && condition.isZero();
        }
        return call.callHas(Attr.NORETURN) && !call.has(Flags.MUST_TAIL);
    }
}
