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
import dev.irmill.opt.scalar.DeadCode;
import org.jspecify.annotations.Nullable;

/** Replaces a block's terminator by a simpler one. */
final class TerminatorFolding {
    private static final int MAX_BLOCKS_BACK = 4;

    private TerminatorFolding() {}

    static @Nullable String fold(Block block) {
        Instruction end = block.terminator();
        return switch (end.opcode()) {
            case COND_BR -> foldBranch(block, end);
            case SWITCH -> foldSwitch(block, end);
            case INVOKE -> foldInvoke(end);
            case INDIRECT_BR -> foldIndirect(block, end);
            case UNREACHABLE -> eraseBeforeUnreachable(end);
            default -> null;
        };
    }

    private static @Nullable String foldBranch(Block block, Instruction branch) {
        Value condition = branch.operand(0);
        if (condition instanceof ConstantInt || condition instanceof Undef || condition instanceof Poison) {
            Branches.keepOnly(block, Math.max(0, Branches.takenSlot(branch, condition)));
            return "constant-branch";
        }
        for (int slot = 0; slot < 2; slot++) {
            if (branch.successor(0) == branch.successor(1) || Branches.isUnreachable(branch.successor(1 - slot))) {
                Branches.keepOnly(block, slot);
                return "one-way-branch";
            }
        }
        Block at = block;
        for (int step = 0; step < MAX_BLOCKS_BACK; step++) {
            Block source = at.singlePredecessor();
            if (source == null
                    || source == block
                    || (condition instanceof Instruction made && made.block() == at && made.opcode() != Opcode.ICMP)) {
                return null;
            }
            Truth truth = Branches.truthOnEdge(condition, source, at);
            if (truth != Truth.UNKNOWN) {
                Branches.keepOnly(block, truth == Truth.TRUE ? 0 : 1);
                return "implied-branch";
            }
            at = source;
        }
        return null;
    }

    private static @Nullable String foldSwitch(Block block, Instruction choice) {
        Value value = choice.operand(0);
        if (value instanceof ConstantInt || choice.operandCount() == 1) {
            Branches.keepOnly(block, Math.max(0, Branches.takenSlot(choice, value)));
            return "constant-switch";
        }
        if (dropNeedlessCases(block, choice)) {
            return "needless-case";
        }
        IrBuilder builder = IrBuilder.exact(block.function().module()).before(choice);
        if (choice.operandCount() == 2) {
            builder.condBr(
                    builder.compare(Predicate.EQ, value, choice.operand(1)), choice.successor(1), choice.successor(0));
            choice.erase();
            return "one-case-switch";
        }
        if (value instanceof Instruction select
                && select.opcode() == Opcode.SELECT
                && select.operand(1) instanceof ConstantInt
                && select.operand(2) instanceof ConstantInt) {
            int ifTrue = Branches.takenSlot(choice, select.operand(1));
            int ifFalse = Branches.takenSlot(choice, select.operand(2));
            replaceByBranch(choice, select.operand(0), ifTrue, ifFalse);
            DeadCode.eraseIfDead(select);
            return "switch-on-select";
        }
        return foldRange(choice, builder);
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
    private static @Nullable String foldRange(Instruction choice, IrBuilder builder) {
        Value value = choice.operand(0);
        int cases = choice.operandCount() - 1;
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;
        for (int slot = 1; slot <= cases; slot++) {
            ConstantInt label = (ConstantInt) choice.operand(slot);
            if (choice.successor(slot) != choice.successor(1) || !label.fitsLong()) {
                return null;
            }
            lowest = Math.min(lowest, label.signed());
            highest = Math.max(highest, label.signed());
        }
        if (highest - lowest != cases - 1) {
            return null;
        }
        Value distance =
                lowest == 0 ? value : builder.binary(Opcode.SUB, value, Constants.integer(value.type(), lowest));
        replaceByBranch(choice, builder.compare(Predicate.ULE, distance, cases - 1), 1, 0);
        return "range-switch";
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

    private static @Nullable String foldInvoke(Instruction invoke) {
        Instruction pad = invoke.successor(1).firstNonPhi();
        if (pad.opcode() != Opcode.LANDING_PAD) {
            return null;
        }
        if (!Effects.mayUnwind(invoke) && invoke.intrinsic() != Intrinsic.OTHER) {
            Calls.dropUnwindEdge(invoke);
            return "invoke-of-nounwind";
        }
        Instruction next = pad.next();
        while (next != null && next.intrinsic().isLifetimeMarker()) {
            next = next.next();
        }
        if (pad.operandCount() == 0 && next != null && next.opcode() == Opcode.RESUME && next.operand(0) == pad) {
            Calls.dropUnwindEdge(invoke);
            return "empty-cleanup";
        }
        return null;
    }

    private static @Nullable String foldIndirect(Block block, Instruction branch) {
        for (int slot = 0; slot < branch.successorCount(); slot++) {
            if (branch.operand(0) instanceof BlockAddress address && address.block() == branch.successor(slot)) {
                Branches.keepOnly(block, slot);
                return "constant-indirect-branch";
            }
        }
        return null;
    }

    /** What is sure to run into {@code unreachable} never runs. */
    private static @Nullable String eraseBeforeUnreachable(Instruction end) {
        Instruction last = end.previous();
        if (last == null || last.opcode().isExceptionPad() || !Effects.alwaysContinues(last)) {
            return null;
        }
        last.replaceWith(last.type().poison());
        return "before-unreachable";
    }
}
