package dev.irmill.opt.peephole.control;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves an operation into the select or phi that feeds it, where it folds for most of the choices. */
public final class OverChoices {
    private static final int MAX_PHI_INPUTS = 64;

    private OverChoices() {}

    public static @Nullable Value combine(Instruction instruction, Rewriter rewriter) {
        boolean select = instruction.opcode() == Opcode.SELECT;
        if (Forms.isCommutative(instruction)
                && areSwapped(instruction.operand(0), instruction.operand(1))
                && (instruction.opcode() != Opcode.CALL || Effects.isSpeculatable(instruction))) {
            Instruction choice = (Instruction) instruction.operand(0);
            Instruction plain = instruction.copy();
            plain.setOperand(0, choice.operand(1));
            plain.setOperand(1, choice.operand(2));
            return rewriter.fired(
                    Rewrite.COMMUTES_OVER_SELECTS, rewriter.builder().emit(plain));
        }
        if (!Forms.isLanewise(instruction)) {
            return null;
        }
        for (int i = 0; i < (select ? 1 : Forms.inputCount(instruction)); i++) {
            Value result = null;
            if (instruction.operand(i) instanceof Instruction choice) {
                if (choice.opcode() == Opcode.SELECT && !select) {
                    result = overSelect(instruction, i, choice, rewriter);
                } else if (choice.opcode() == Opcode.PHI && choice.hasOneUse()) {
                    result = overPhi(instruction, i, choice, rewriter);
                }
            }
            if (result != null) {
                return result;
            }
        }
        return null;
    }

    private static boolean areSwapped(Value one, Value other) {
        Instruction first = Forms.as(one, Opcode.SELECT);
        Instruction second = Forms.as(other, Opcode.SELECT);
        return first != null
                && second != null
                && first.operand(0) == second.operand(0)
                && first.operand(1) == second.operand(2)
                && first.operand(2) == second.operand(1);
    }

    private static @Nullable Value overSelect(Instruction user, int index, Instruction select, Rewriter rewriter) {
        Value condition = select.operand(0);
        boolean logic = Forms.secondOfLogic(select, true) != null || Forms.secondOfLogic(select, false) != null;
        if (logic || (condition.type().isVector() && !user.type().isVector())) {
            return null;
        }
        Instruction whenTrue = inArm(user, condition, 1);
        Instruction whenFalse = inArm(user, condition, 2);
        Value ifTrue = rewriter.simplifier().imagine(whenTrue);
        Value ifFalse = rewriter.simplifier().imagine(whenFalse);
        if (ifTrue == null || ifFalse == null) {
            Instruction left = ifTrue == null ? whenTrue : whenFalse;
            boolean folds = ifTrue instanceof Constant || ifFalse instanceof Constant;
            if (!folds
                    || !select.hasOneUse()
                    || !hasOnlyConstantsBeside(left, index)
                    || !Effects.isSpeculatable(left)
                    || (user.opcode().isCast() && !isWorthCasting(user, rewriter))) {
                return null;
            }
        } else if (!select.hasOneUse() && !isCheaperThan(user, ifTrue, ifFalse)) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        Instruction result = Instructions.select(
                condition,
                ifTrue != null ? ifTrue : builder.insert(whenTrue),
                ifFalse != null ? ifFalse : builder.insert(whenFalse));
        result.setMetadata(select.metadata().only(Set.of("prof", "unpredictable")));
        return rewriter.fired(Rewrite.OPERATION_INTO_SELECT, builder.emit(result));
    }

    /** Whether a second select, beside one that stays, is no worse than the instruction that it replaces. */
    private static boolean isCheaperThan(Instruction user, Value ifTrue, Value ifFalse) {
        return ifTrue == ifFalse || Forms.isBoolean(user) || user.opcode().isDivision();
    }

    private static boolean isWorthCasting(Instruction cast, Rewriter rewriter) {
        Type from = cast.operand(0).type();
        return from.scalar().isInt() && cast.type().scalar().isInt() && rewriter.isGoodTypeChange(from, cast.type());
    }

    /** A copy of the user that takes this arm of every select on the condition. */
    private static Instruction inArm(Instruction user, Value condition, int arm) {
        Instruction copy = user.copy();
        copy.setName(null);
        for (int i = 0; i < Forms.inputCount(user); i++) {
            Instruction select = Forms.as(user.operand(i), Opcode.SELECT);
            if (select != null && select.operand(0) == condition) {
                copy.setOperand(i, select.operand(arm));
            } else if (user.operand(i) instanceof Instruction cast
                    && (cast.opcode() == Opcode.ZEXT || cast.opcode() == Opcode.SEXT)
                    && cast.operand(0) == condition) {
                long whenTrue = cast.opcode() == Opcode.ZEXT ? 1 : -1;
                copy.setOperand(i, Constants.integer(cast.type(), arm == 1 ? whenTrue : 0));
            }
        }
        return copy;
    }

    private static boolean hasOnlyConstantsBeside(Instruction user, int index) {
        for (int i = 0; i < Forms.inputCount(user); i++) {
            if (i != index && !(user.operand(i) instanceof Constant)) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Value overPhi(Instruction user, int index, Instruction phi, Rewriter rewriter) {
        if (phi.operandCount() > MAX_PHI_INPUTS || !rewriter.isGoodTypeChange(phi.type(), user.type())) {
            return null;
        }
        for (int i = 0; i < Forms.inputCount(user); i++) {
            if (i != index && !rewriter.simplifier().isAvailableAbove(user.operand(i), phi)) {
                return null;
            }
        }
        // The conditions that hold at the user say nothing about the edges.
        rewriter.facts().setSite(null);
        @Nullable Value[] inputs = foldedInputs(user, index, phi, rewriter);
        rewriter.facts().setSite(user.block());
        if (inputs == null) {
            return null;
        }
        Instruction merged = Instructions.phi(user.type());
        for (int i = 0; i < inputs.length; i++) {
            Block source = phi.incomingBlock(i);
            Value input = inputs[i];
            if (input == null) {
                Instruction copy = user.copy();
                copy.setName(null);
                copy.setOperand(index, phi.operand(i));
                input = rewriter.builderBefore(source.terminator()).insert(copy);
            }
            merged.addIncoming(input, source);
        }
        return rewriter.fired(
                Rewrite.OPERATION_INTO_PHI, rewriter.builderBefore(phi).insert(merged));
    }

    /** The user's value on each edge. It is null where the user is to be computed just before that edge. */
    private static @Nullable Value @Nullable [] foldedInputs(
            Instruction user, int index, Instruction phi, Rewriter rewriter) {
        int variables = 0;
        for (int i = 0; i < phi.operandCount(); i++) {
            variables += phi.operand(i) instanceof Constant ? 0 : 1;
        }
        if (variables > 1 && !user.opcode().isCompare() && user.opcode() != Opcode.TRUNC) {
            return null;
        }
        @Nullable Value[] inputs = new Value[phi.operandCount()];
        boolean mayPlace = user.block() == phi.block()
                && Effects.isSpeculatable(user)
                && !(user.opcode().isDivision() && index == 1)
                && hasOnlyConstantsBeside(user, index);
        for (int i = 0; i < inputs.length; i++) {
            Value input = phi.operand(i);
            Value folded = input == user ? null : rewriter.simplifier().imagineWith(user, index, input);
            if (folded == null && user.is(Opcode.ICMP) && isThreeWay(input) && hasOnlyConstantsBeside(user, index)) {
                continue;
            }
            if (folded == null || folded == user || folded == phi) {
                Block source = phi.incomingBlock(i);
                boolean plainEdge = source.terminator().opcode() == Opcode.BR
                        && rewriter.dominators().isReachable(source)
                        && rewriter.dominators().orderIndex(source)
                                < rewriter.dominators().orderIndex(phi.block());
                if (!mayPlace || !plainEdge) {
                    return null;
                }
                mayPlace = false;
            } else {
                inputs[i] = folded;
            }
        }
        return inputs;
    }

    /** A test of such a compare becomes a plain compare of its operands, wherever it is placed. */
    private static boolean isThreeWay(Value value) {
        return value instanceof Instruction call
                && call.hasOneUse()
                && (call.intrinsic() == Intrinsic.SCMP || call.intrinsic() == Intrinsic.UCMP);
    }
}
