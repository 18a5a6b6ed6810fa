package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.debug.SkippedBlocks;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.Phis;
import java.util.ArrayList;
import java.util.List;

/** Removes blocks that only pass control on. */
final class BlockMerging {
    /** Looking for an edge takes a scan of one of its ends; with this many on both, the block is left alone. */
    private static final int MAX_EDGES_SCANNED = 1024;

    private BlockMerging() {}

    /** Joins a block with the one that it jumps to, if nothing else leads there. The longer of the two stays put. */
    static boolean absorbSuccessor(Block block, PassContext context) {
        Instruction jump = block.terminator();
        if (jump.opcode() != Opcode.BR) {
            return false;
        }
        Block next = jump.successor(0);
        if (next == block || next.predecessorCount() != 1 || next.isAddressTaken()) {
            return false;
        }
        Phis.removeTrivial(next);
        jump.erase();
        if (isShorter(block, next) && !block.isEntry() && !block.isAddressTaken() && block.predecessorCount() <= 2) {
            moveInto(block, next);
            context.fired(Rewrite.MERGE_BLOCKS);
            return true;
        }
        for (Instruction instruction : next) {
            instruction.moveToEnd(block);
        }
        CfgEdits.renamePredecessor(next, block);
        next.erase();
        context.fired(Rewrite.MERGE_BLOCKS);
        return true;
    }

    /** Whether the first has far fewer instructions, found in time that follows its own length. */
    private static boolean isShorter(Block first, Block second) {
        Instruction ahead = second.first();
        for (int margin = 0; margin < 32 && ahead != null; margin++) {
            ahead = ahead.next();
        }
        for (Instruction at = first.first(); at != null && ahead != null; at = at.next()) {
            ahead = ahead.next();
        }
        return ahead != null;
    }

    private static void moveInto(Block block, Block next) {
        block.moveContentsInto(next);
        while (block.predecessorCount() > 0) {
            block.predecessor(0).terminator().setSuccessor(block.predecessorSlot(0), next);
        }
        next.setName(block.name());
        next.placeAfter(block);
        block.erase();
    }

    /** Leads the edges into a block that holds only phis and a jump straight to its target. */
    static boolean bypassEmpty(Block block, PassContext context) {
        Instruction jump = block.terminator();
        if (jump.opcode() != Opcode.BR || block.firstNonPhi() != jump || block.isEntry() || block.isAddressTaken()) {
            return false;
        }
        Block target = jump.successor(0);
        if (target == block || !phisOnlyFeed(block, target)) {
            return false;
        }
        List<Instruction> phis = target.phis();
        List<Value> passed = new ArrayList<>(phis.size());
        for (Instruction phi : phis) {
            passed.add(phi.incomingValue(block));
        }
        for (int edge = 0; edge < block.predecessorCount(); edge++) {
            if (!canRedirect(block.predecessor(edge), block, phis, passed)) {
                return false;
            }
        }
        SkippedBlocks.passOnRecords(block);
        CfgEdits.dropPhiEntries(block, target);
        MetadataNode loop = jump.metadata().get("llvm.loop");
        while (block.predecessorCount() > 0) {
            int edge = block.predecessorCount() - 1;
            Block source = block.predecessor(edge);
            for (int i = 0; i < phis.size(); i++) {
                phis.get(i).addIncoming(Phis.translate(passed.get(i), block, source), source);
            }
            Instruction end = source.terminator();
            end.setSuccessor(block.predecessorSlot(edge), target);
            if (loop != null && !end.opcode().isCall()) {
                end.setMetadata(end.metadata().with("llvm.loop", loop));
            }
        }
        block.erase();
        context.fired(Rewrite.BYPASS_EMPTY_BLOCK);
        return true;
    }

    /** Whether the block's phis are used only as its own entries in the target's phis. */
    private static boolean phisOnlyFeed(Block block, Block target) {
        int uses = 0;
        for (Instruction phi = block.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            uses += phi.useCount();
        }
        for (Instruction phi = target.first();
                uses > 0 && phi != null && phi.opcode() == Opcode.PHI;
                phi = phi.next()) {
            if (phi.incomingValue(block) instanceof Instruction entry && entry.block() == block) {
                uses--;
            }
        }
        return uses == 0;
    }

    /** A predecessor that already leads to the target must bring it the same values by either way. */
    private static boolean canRedirect(Block source, Block block, List<Instruction> phis, List<Value> passed) {
        int scanned = Math.min(source.successorCount(), block.successor(0).predecessorCount());
        if (source.terminator().opcode() == Opcode.CALL_BR || (!phis.isEmpty() && scanned > MAX_EDGES_SCANNED)) {
            return false;
        }
        if (phis.isEmpty() || !Branches.hasEdge(source, block.successor(0))) {
            return true;
        }
        for (int i = 0; i < phis.size(); i++) {
            if (phis.get(i).incomingValue(source) != Phis.translate(passed.get(i), block, source)) {
                return false;
            }
        }
        return true;
    }
}
