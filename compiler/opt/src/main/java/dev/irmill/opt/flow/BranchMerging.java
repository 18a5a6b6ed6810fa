package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.debug.SkippedBlocks;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.DeadValues;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one terminator of a block's and its successor's. */
final class BranchMerging {
    /** The second condition, and one instruction to compute it from. */
    private static final int BUDGET = 2;

    private static final int MAX_CASES = 256;

    /** A terminator that compares a value with constants: a switch, or a branch on equality. */
    private record Choice(Value value, List<ConstantInt> labels, List<Block> targets, Block otherwise) {
        static @Nullable Choice of(Instruction end) {
            if (end.opcode() == Opcode.SWITCH && end.operandCount() <= MAX_CASES) {
                List<ConstantInt> labels = new ArrayList<>();
                List<Block> targets = new ArrayList<>();
                for (int slot = 1; slot < end.operandCount(); slot++) {
                    labels.add((ConstantInt) end.operand(slot));
                    targets.add(end.successor(slot));
                }
                return new Choice(end.operand(0), labels, targets, end.successor(0));
            }
            int otherwise = otherwiseSlot(end);
            if (end.opcode() != Opcode.COND_BR || otherwise < 0) {
                return null;
            }
            Instruction compare = (Instruction) end.operand(0);
            List<ConstantInt> label = List.of((ConstantInt) compare.operand(1));
            return new Choice(
                    compare.operand(0), label, List.of(end.successor(1 - otherwise)), end.successor(otherwise));
        }
    }

    private BranchMerging() {}

    /** The slot that a choice takes when no constant matches; -1 for a terminator that is no choice. */
    private static int otherwiseSlot(Instruction end) {
        if (end.opcode() == Opcode.SWITCH) {
            return 0;
        }
        if (end.opcode() == Opcode.COND_BR
                && end.operand(0) instanceof Instruction compare
                && compare.opcode() == Opcode.ICMP
                && compare.hasOneUse()
                && compare.predicate().isEquality()
                && compare.operand(1) instanceof ConstantInt) {
            return compare.predicate() == Predicate.EQ ? 1 : 0;
        }
        return -1;
    }

    /** {@code if (x == 1) ... else if (x == 2) ...} becomes one switch. */
    static boolean compareChainToSwitch(Block block, PassContext context) {
        Instruction end = block.terminator();
        int slot = otherwiseSlot(end);
        if (slot < 0) {
            return false;
        }
        Block next = end.successor(slot);
        Instruction nextEnd = next.terminator();
        boolean onlyChooses = next.first() == nextEnd
                || (nextEnd.opcode() == Opcode.COND_BR
                        && next.first() == nextEnd.operand(0)
                        && nextEnd.previous() == next.first());
        if (next.singlePredecessor() != block || next == block || next.isAddressTaken() || !onlyChooses) {
            return false;
        }
        Choice first = Choice.of(end);
        Choice second = Choice.of(nextEnd);
        if (first == null || second == null || first.value() != second.value()) {
            return false;
        }
        if (end.metadata().has("prof") || nextEnd.metadata().has("prof") || !sharedTargetsAgree(block, next)) {
            return false;
        }
        Instruction merged = Instructions.switchOn(first.value(), second.otherwise());
        merged.setLocation(end.location());
        for (int i = 0; i < first.labels().size(); i++) {
            merged.addCase(first.labels().get(i), first.targets().get(i));
        }
        for (int i = 0; i < second.labels().size(); i++) {
            if (first.labels().contains(second.labels().get(i))) {
                CfgEdits.dropPhiEntries(next, second.targets().get(i));
            } else {
                merged.addCase(second.labels().get(i), second.targets().get(i));
            }
        }
        end.erase();
        block.append(merged);
        CfgEdits.renamePredecessor(next, block);
        next.erase();
        DeadValues.eraseIfDead(end.operand(0));
        context.fired(Rewrite.COMPARE_CHAIN_TO_SWITCH);
        return true;
    }

    private static boolean sharedTargetsAgree(Block block, Block next) {
        for (int slot = 0; slot < next.successorCount(); slot++) {
            Block target = next.successor(slot);
            if (target.hasPhis() && Branches.hasEdge(block, target) && !Branches.phisAgree(target, block, next)) {
                return false;
            }
        }
        return true;
    }

    /** Two branches in a row with a target in common become one, on a logical "and" or "or" of their conditions. */
    static boolean joinConditions(Block block, PassContext context) {
        Instruction first = block.terminator();
        if (first.opcode() != Opcode.COND_BR || first.metadata().has("prof")) {
            return false;
        }
        for (int slot = 0; slot < 2; slot++) {
            Block next = first.successor(slot);
            Block common = first.successor(1 - slot);
            Instruction second = next.terminator();
            if (second.opcode() == Opcode.COND_BR
                    && next.singlePredecessor() == block
                    && next != block
                    && !next.isAddressTaken()
                    && (second.successor(0) == common) != (second.successor(1) == common)
                    && !second.metadata().has("prof")
                    && Speculation.cost(next) <= BUDGET
                    && Branches.phisAgree(common, block, next)) {
                join(first, second, common);
                context.fired(Rewrite.JOIN_CONDITIONS);
                return true;
            }
        }
        return false;
    }

    private static void join(Instruction first, Instruction second, Block common) {
        Block block = first.block();
        Block next = second.block();
        Speculation.hoist(next, first);
        SkippedBlocks.passOnRecords(next);
        IrBuilder builder = IrBuilder.exact(block.function().module()).before(first);
        boolean commonOnTrue = second.successor(0) == common;
        Value early =
                (first.successor(0) == common) == commonOnTrue ? first.operand(0) : invert(first.operand(0), builder);
        // A select, not "and" or "or": the second condition may be poison where the first one decides.
        Value decided = builder.types().bool(commonOnTrue);
        Value joined = commonOnTrue
                ? builder.select(early, decided, second.operand(0))
                : builder.select(early, second.operand(0), decided);
        CfgEdits.dropPhiEntries(block, common);
        first.erase();
        second.setOperand(0, joined);
        second.moveToEnd(block);
        CfgEdits.renamePredecessor(next, block);
        next.erase();
    }

    private static Value invert(Value condition, IrBuilder builder) {
        if (condition instanceof Instruction compare && compare.opcode().isCompare() && compare.hasOneUse()) {
            compare.setPredicate(compare.predicate().inverse());
            compare.noteAltered();
            return compare;
        }
        return builder.not(condition);
    }
}
