package dev.irmill.opt.peephole.condition;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.arithmetic.OverflowChecks;
import dev.irmill.opt.peephole.bits.Inversion;
import dev.irmill.opt.peephole.control.BranchRewrites;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import dev.irmill.opt.peephole.rewriter.Substitution;
import org.jspecify.annotations.Nullable;

/** Selects of any type, and what their conditions say about their arms. */
public final class SelectRewrites {
    private SelectRewrites() {}

    public static @Nullable Value simplify(Instruction select, Simplifier simplifier) {
        Value condition = select.operand(0);
        Value ifTrue = select.operand(1);
        Value ifFalse = select.operand(2);
        if (ifTrue == ifFalse || ifFalse instanceof Poison || ifTrue instanceof Poison) {
            return simplifier.fired(Rewrite.SELECT_SAME_ARMS, ifTrue instanceof Poison ? ifFalse : ifTrue);
        }
        IntFacts known = simplifier.facts().of(condition);
        if (known.isConstant()) {
            return simplifier.fired(Rewrite.SELECT_KNOWN_CONDITION, known.isNonZero() ? ifTrue : ifFalse);
        }
        Value implied = CompareLogic.simplify(select, simplifier);
        if (implied != null) {
            return simplifier.fired(Rewrite.IMPLIED_CONDITION, implied);
        }
        return simplifier.canImagine()
                ? simplifier.fired(Rewrite.SELECT_EQUAL_ARMS, byEquality(select, simplifier))
                : null;
    }

    /** Where both arms agree whenever two compared values are equal, the arm for unequal values will always do. */
    private static @Nullable Value byEquality(Instruction select, Simplifier simplifier) {
        for (int arm = 1; arm <= 2; arm++) {
            if (agreeUnder(select.operand(0), arm == 1, select.operand(arm), select.operand(3 - arm), simplifier)) {
                return select.operand(3 - arm);
            }
        }
        return null;
    }

    /** Whether the other arm can stand for the chosen one, by an equality that the condition's value implies. */
    private static boolean agreeUnder(
            Value condition, boolean truth, Value chosen, Value other, Simplifier simplifier) {
        if (!(condition instanceof Instruction test)) {
            return false;
        }
        Value second = Forms.secondOfLogic(test, truth);
        if (second != null) {
            return agreeIfEqual(test.operand(0), truth, chosen, other, simplifier)
                    || agreeIfEqual(second, truth, chosen, other, simplifier);
        }
        return agreeIfEqual(test, truth, chosen, other, simplifier);
    }

    private static boolean agreeIfEqual(Value test, boolean truth, Value chosen, Value other, Simplifier simplifier) {
        Instruction compare = Forms.as(test, Opcode.ICMP);
        for (int i = 0; i < 2 && compare != null && compare.predicate() == (truth ? Predicate.EQ : Predicate.NE); i++) {
            Substitution equal = substitution(compare.operand(i), compare.operand(1 - i), simplifier);
            if (equal != null && equal.exact(other) == equal.refined(chosen)) {
                return true;
            }
        }
        return false;
    }

    /** The guard in {@code x == -1 ? 0 : x + 1} is needed only because of the sum's flags. */
    private static @Nullable Value withoutGuard(Instruction select, Rewriter rewriter) {
        if (!(select.operand(2) instanceof Instruction guarded)
                || !guarded.opcode().isIntBinary()
                || guarded.flags() == 0
                || !guarded.hasOneUse()) {
            return null;
        }
        Instruction relaxed = guarded.copy();
        relaxed.setFlags(0);
        boolean agree = !guarded.opcode().isDivision()
                && agreeUnder(select.operand(0), true, select.operand(1), relaxed, rewriter.simplifier());
        return agree
                ? rewriter.fired(Rewrite.SELECT_DROP_FLAGS, rewriter.builder().emit(relaxed))
                : null;
    }

    /** Equal pointers may belong to different objects, so only null stands in for one. */
    static @Nullable Substitution substitution(Value from, Value to, Simplifier simplifier) {
        if (from instanceof Constant || (to instanceof Constant && !Definedness.isWellDefined(to))) {
            return null;
        }
        boolean interchangeable = from.type().scalar().isInt()
                || (Forms.isZero(to)
                        && !Pointers.isNullValid(to, simplifier.facts().function()));
        return interchangeable ? new Substitution(from, to, simplifier) : null;
    }

    public static @Nullable Value combine(Instruction select, Rewriter rewriter) {
        boolean logic = Forms.secondOfLogic(select, true) != null || Forms.secondOfLogic(select, false) != null;
        Value result = logic ? CompareLogic.combine(select, rewriter) : invertCondition(select, rewriter);
        for (int arm = 1; arm <= 2 && result == null; arm++) {
            Value simpler = armUnderCondition(select, arm, rewriter);
            if (simpler != select.operand(arm)) {
                result = rewriter.fired(Rewrite.SELECT_ARM_UNDER_CONDITION, rewriter.setOperand(select, arm, simpler));
            }
        }
        result = result != null ? result : GuardedOperands.combine(select, rewriter);
        result = result != null ? result : withoutGuard(select, rewriter);
        result = result != null ? result : OverflowChecks.combineSelect(select, rewriter);
        return result != null ? result : factorArms(select, rewriter);
    }

    /** The canonical condition is no not and no {@code ne}; for booleans, it makes an and or an or. */
    private static @Nullable Value invertCondition(Instruction select, Rewriter rewriter) {
        Value condition = select.operand(0);
        Instruction compare = Forms.sole(condition, Opcode.ICMP);
        boolean makesLogic = select.type() == condition.type()
                && (Forms.isZero(select.operand(1)) || Forms.isAllOnes(select.operand(2)));
        boolean wanted = makesLogic
                || Forms.notOperand(condition) != null
                || (compare != null && compare.predicate() == Predicate.NE);
        if (!wanted || condition instanceof Constant || !Inversion.isFree(condition)) {
            return null;
        }
        Value ifTrue = select.operand(1);
        select.setOperand(1, select.operand(2));
        select.setOperand(2, ifTrue);
        BranchRewrites.swapWeights(select);
        return rewriter.fired(
                Rewrite.SELECT_INVERT_CONDITION,
                rewriter.setOperand(select, 0, Inversion.invert(condition, rewriter.builder())));
    }

    /** What an arm is, given that it is chosen. */
    private static Value armUnderCondition(Instruction select, int index, Rewriter rewriter) {
        Value condition = select.operand(0);
        boolean truth = index == 1;
        if (!(select.operand(index) instanceof Instruction arm)) {
            return select.operand(index);
        }
        Instruction compare = Forms.as(condition, Opcode.ICMP);
        if (compare == null
                || compare.predicate() != (truth ? Predicate.EQ : Predicate.NE)
                || compare.operand(0) == arm) {
            return arm;
        }
        Substitution equal = substitution(compare.operand(0), compare.operand(1), rewriter.simplifier());
        Value refined = equal == null ? arm : equal.refined(arm);
        return refined instanceof Constant || compare.operand(1) instanceof Constant ? refined : arm;
    }

    /** {@code select(c, f(a, k), f(b, k))} becomes {@code f(select(c, a, b), k)}. */
    private static @Nullable Value factorArms(Instruction select, Rewriter rewriter) {
        if (!(select.operand(1) instanceof Instruction first && select.operand(2) instanceof Instruction second)
                || !first.hasOneUse()
                || !second.hasOneUse()
                || !first.isSameOperation(second)
                || !(Forms.isLanewise(first) || (first.opcode() == Opcode.GEP && first.operandCount() == 2))
                || (first.opcode() == Opcode.CALL && !Effects.isSpeculatable(first))
                || (first.opcode().isDivision()
                        && first.opcode() != Opcode.UDIV
                        && first.opcode() != Opcode.UREM
                        && !Effects.isSpeculatable(first))) {
            return null;
        }
        boolean crossed = Forms.isCommutative(first)
                && (first.operand(0) == second.operand(1) || first.operand(1) == second.operand(0));
        int differing = -1;
        for (int i = 0; i < first.operandCount(); i++) {
            if (first.operand(i) != second.operand(crossed && i < 2 ? 1 - i : i)) {
                differing = differing == -1 ? i : first.operandCount();
            }
        }
        if (differing < 0
                || differing >= Forms.inputCount(first)
                || (first.opcode().isDivision() && differing == 1)) {
            return null;
        }
        Value one = first.operand(differing);
        Value other = second.operand(crossed ? 1 - differing : differing);
        Value condition = select.operand(0);
        boolean fits = one.type() == other.type()
                && (!condition.type().isVector()
                        || one.type().elementCount() == condition.type().elementCount())
                && (first.opcode() != Opcode.CALL || one.type() == first.type());
        if (!fits || (first.opcode() == Opcode.SELECT && differing == 0)) {
            return null;
        }
        Instruction factored = first.copy();
        factored.setFlags(first.flags() & second.flags());
        factored.setMetadata(Attachments.NONE);
        factored.setOperand(differing, rewriter.builder().select(condition, one, other));
        return rewriter.fired(Rewrite.SELECT_FACTOR_ARMS, rewriter.builder().emit(factored));
    }
}
