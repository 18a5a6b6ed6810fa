package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.DeadValues;
import dev.irmill.opt.ssa.Phis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a branch around a few cheap instructions into selects: an {@code if}, or an {@code if} with an {@code else}.
 */
final class IfConversion {
    /** The most that may run needlessly, selects included. A mispredicted branch costs about 15 cycles. */
    private static final int BUDGET = 5;

    private IfConversion() {}

    static boolean convert(Block head, PassContext context) {
        Instruction branch = head.terminator();
        if (branch.opcode() != Opcode.COND_BR) {
            return false;
        }
        Block ifTrue = branch.successor(0);
        Block ifFalse = branch.successor(1);
        Block afterTrue = leadsOnTo(ifTrue);
        Block afterFalse = leadsOnTo(ifFalse);
        if (afterTrue == ifFalse) {
            return convert(head, ifTrue, head, ifFalse, context);
        }
        if (afterFalse == ifTrue) {
            return convert(head, head, ifFalse, ifTrue, context);
        }
        return afterTrue != null && afterTrue == afterFalse && convert(head, ifTrue, ifFalse, afterTrue, context);
    }

    /** Where an arm jumps to, if only the branch leads into it. */
    private static @Nullable Block leadsOnTo(Block arm) {
        boolean plain = arm.predecessorCount() == 1
                && !arm.isAddressTaken()
                && arm.terminator().opcode() == Opcode.BR;
        return plain ? arm.successor(0) : null;
    }

    /** An arm that is missing is given as the head itself. */
    private static boolean convert(Block head, Block trueArm, Block falseArm, Block join, PassContext context) {
        Instruction branch = head.terminator();
        int cost =
                (trueArm == head ? 0 : Speculation.cost(trueArm)) + (falseArm == head ? 0 : Speculation.cost(falseArm));
        if (cost > BUDGET
                || join == head
                || (cost > 0 && Branches.isLopsided(branch))
                || decidesJoin(trueArm, falseArm, join)) {
            return false;
        }
        List<Instruction> phis = join.phis();
        for (Instruction phi : phis) {
            if (phi.incomingValue(trueArm) != phi.incomingValue(falseArm)) {
                cost += selectCost(phi.type());
            }
        }
        if (cost > BUDGET) {
            return false;
        }
        for (Block arm : List.of(trueArm, falseArm)) {
            if (arm != head) {
                Speculation.hoist(arm, branch);
            }
        }
        IrBuilder builder = IrBuilder.exact(head.function().module()).before(branch);
        for (Instruction phi : phis) {
            Value ifTrue = phi.incomingValue(trueArm);
            Value ifFalse = phi.incomingValue(falseArm);
            Value chosen = ifTrue == ifFalse ? ifTrue : builder.select(branch.operand(0), ifTrue, ifFalse);
            phi.removeIncoming(phi.incomingIndex(trueArm));
            phi.removeIncoming(phi.incomingIndex(falseArm));
            phi.addIncoming(chosen, head);
        }
        builder.br(join);
        branch.erase();
        for (Block arm : List.of(trueArm, falseArm)) {
            if (arm != head) {
                arm.erase();
            }
        }
        DeadValues.eraseIfDead(branch.operand(0));
        context.fired(Rewrite.IF_TO_SELECT);
        return true;
    }

    /** Whether the join branches on which arm has run, as clang's cleanups do. Threading those jumps is better. */
    private static boolean decidesJoin(Block trueArm, Block falseArm, Block join) {
        Instruction end = join.terminator();
        if (!end.is(Opcode.SWITCH) && !end.is(Opcode.COND_BR)) {
            return false;
        }
        Value tested = end.operand(0);
        if (tested instanceof Instruction test && test.is(Opcode.ICMP) && test.operand(1) instanceof ConstantInt) {
            tested = test.operand(0);
        }
        Value ifTrue = Phis.translate(tested, join, trueArm);
        Value ifFalse = Phis.translate(tested, join, falseArm);
        Instruction first = join.firstNonPhi();
        return ifTrue instanceof ConstantInt
                && ifFalse instanceof ConstantInt
                && ifTrue != ifFalse
                && join.phis().size() > 1
                && (first == end || first.next() == end);
    }

    private static int selectCost(Type type) {
        if (type.isAggregate() || type.kind() == Type.Kind.TOKEN) {
            return Speculation.TOO_COSTLY;
        }
        return type.isFloat() || type.scalarBits() > Long.SIZE ? 2 : 1;
    }
}
