package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.DeadValues;

/** Replaces a block's terminator by a simpler one. */
final class TerminatorFolding {
    private static final int MAX_BLOCKS_BACK = 4;

    private TerminatorFolding() {}

    static boolean fold(Block block, PassContext context) {
        Instruction end = block.terminator();
        return switch (end.opcode()) {
            case COND_BR -> foldBranch(block, end, context);
            case SWITCH -> foldSwitch(block, end, context);
            case INVOKE -> foldInvoke(end, context);
            case INDIRECT_BR -> foldIndirect(block, end, context);
            case UNREACHABLE -> eraseBeforeUnreachable(end, context);
            default -> false;
        };
    }

    private static boolean foldBranch(Block block, Instruction branch, PassContext context) {
        Value condition = branch.operand(0);
        if (condition instanceof ConstantInt || condition instanceof Undef || condition instanceof Poison) {
            Branches.keepOnly(block, Math.max(0, Branches.takenSlot(branch, condition)));
            context.fired(Rewrite.CONSTANT_BRANCH);
            return true;
        }
        for (int slot = 0; slot < 2; slot++) {
            if (branch.successor(0) == branch.successor(1) || Branches.isUnreachable(branch.successor(1 - slot))) {
                Branches.keepOnly(block, slot);
                context.fired(Rewrite.ONE_WAY_BRANCH);
                return true;
            }
        }
        Block at = block;
        for (int step = 0; step < MAX_BLOCKS_BACK; step++) {
            Block source = at.singlePredecessor();
            if (source == null
                    || source == block
                    || (condition instanceof Instruction made && made.block() == at && made.opcode() != Opcode.ICMP)) {
                return false;
            }
            Truth truth = Branches.truthOnEdge(condition, source, at, context.facts());
            if (truth != Truth.UNKNOWN) {
                Branches.keepOnly(block, truth == Truth.TRUE ? 0 : 1);
                context.fired(Rewrite.IMPLIED_BRANCH);
                return true;
            }
            at = source;
        }
        return false;
    }

    private static boolean foldSwitch(Block block, Instruction choice, PassContext context) {
        Value value = choice.operand(0);
        if (value instanceof ConstantInt || choice.operandCount() == 1) {
            Branches.keepOnly(block, Math.max(0, Branches.takenSlot(choice, value)));
            context.fired(Rewrite.CONSTANT_SWITCH);
            return true;
        }
        if (dropNeedlessCases(block, choice)) {
            context.fired(Rewrite.NEEDLESS_CASE);
            return true;
        }
        IrBuilder builder = IrBuilder.exact(block.function().module()).before(choice);
        if (choice.operandCount() == 2) {
            builder.condBr(
                    builder.compare(Predicate.EQ, value, choice.operand(1)), choice.successor(1), choice.successor(0));
            choice.erase();
            context.fired(Rewrite.ONE_CASE_SWITCH);
            return true;
        }
        if (value instanceof Instruction select
                && select.opcode() == Opcode.SELECT
                && select.operand(1) instanceof ConstantInt
                && select.operand(2) instanceof ConstantInt) {
            int ifTrue = Branches.takenSlot(choice, select.operand(1));
            int ifFalse = Branches.takenSlot(choice, select.operand(2));
            replaceByBranch(choice, select.operand(0), ifTrue, ifFalse);
            DeadValues.eraseIfDead(select);
            context.fired(Rewrite.SWITCH_ON_SELECT);
            return true;
        }
        return foldRange(choice, builder, context);
    }

    private static boolean dropNeedlessCases(Block block, Instruction choice) {
        int before = choice.operandCount();
        for (int slot = before - 1; slot > 0; slot--) {
            Block target = choice.successor(slot);
            if (target == choice.successor(0) || Branches.isUnreachable(target)) {
                CfgEdits.dropPhiEntries(block, target);
                choice.removeCase(slot);
                choice.setMetadata(choice.metadata().without("prof"));
            }
        }
        return choice.operandCount() < before;
    }

    /** Consecutive cases with one target are a range check. */
    private static boolean foldRange(Instruction choice, IrBuilder builder, PassContext context) {
        Value value = choice.operand(0);
        int cases = choice.operandCount() - 1;
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;
        for (int slot = 1; slot <= cases; slot++) {
            ConstantInt label = (ConstantInt) choice.operand(slot);
            if (choice.successor(slot) != choice.successor(1) || !label.fitsLong()) {
                return false;
            }
            lowest = Math.min(lowest, label.signed());
            highest = Math.max(highest, label.signed());
        }
        if (highest - lowest != cases - 1) {
            return false;
        }
        Value distance =
                lowest == 0 ? value : builder.binary(Opcode.SUB, value, Constants.integer(value.type(), lowest));
        replaceByBranch(choice, builder.compare(Predicate.ULE, distance, cases - 1), 1, 0);
        context.fired(Rewrite.RANGE_SWITCH);
        return true;
    }

    private static void replaceByBranch(Instruction choice, Value condition, int ifTrue, int ifFalse) {
        Block block = choice.block();
        if (ifTrue == ifFalse) {
            CfgEdits.keepOnlyEdge(block, ifTrue);
            return;
        }
        for (int slot = 0; slot < choice.successorCount(); slot++) {
            if (slot != ifTrue && slot != ifFalse) {
                CfgEdits.dropPhiEntries(block, choice.successor(slot));
            }
        }
        IrBuilder.exact(block.function().module())
                .before(choice)
                .condBr(condition, choice.successor(ifTrue), choice.successor(ifFalse));
        choice.erase();
    }

    private static boolean foldInvoke(Instruction invoke, PassContext context) {
        Instruction pad = invoke.successor(1).firstNonPhi();
        if (pad.opcode() != Opcode.LANDING_PAD) {
            return false;
        }
        if (!Effects.mayUnwind(invoke) && invoke.intrinsic() != Intrinsic.OTHER) {
            Calls.dropUnwindEdge(invoke);
            context.fired(Rewrite.INVOKE_OF_NOUNWIND);
            return true;
        }
        Instruction next = pad.next();
        while (next != null && next.intrinsic().isLifetimeMarker()) {
            next = next.next();
        }
        if (pad.operandCount() == 0 && next != null && next.opcode() == Opcode.RESUME && next.operand(0) == pad) {
            Calls.dropUnwindEdge(invoke);
            context.fired(Rewrite.EMPTY_CLEANUP);
            return true;
        }
        return false;
    }

    private static boolean foldIndirect(Block block, Instruction branch, PassContext context) {
        for (int slot = 0; slot < branch.successorCount(); slot++) {
            if (branch.operand(0) instanceof BlockAddress address && address.block() == branch.successor(slot)) {
                Branches.keepOnly(block, slot);
                context.fired(Rewrite.CONSTANT_INDIRECT_BRANCH);
                return true;
            }
        }
        return false;
    }

    /** What is sure to run into {@code unreachable} never runs. */
    private static boolean eraseBeforeUnreachable(Instruction end, PassContext context) {
        Instruction last = end.previous();
        if (last == null || last.opcode().isExceptionPad() || !Effects.alwaysContinues(last)) {
            return false;
        }
        last.replaceWith(last.type().poison());
        context.fired(Rewrite.BEFORE_UNREACHABLE);
        return true;
    }
}
