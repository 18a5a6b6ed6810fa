package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import org.jspecify.annotations.Nullable;

/** Rewrites of selects between floating-point values. */
final class Selects {
    private Selects() {}

    /** A select whose arms are equal where its compare says that they are not is its other arm. */
    static @Nullable Value simplify(Instruction select, FloatFacts facts, Reporter reporter) {
        int equalArm = equalArm(select);
        if (equalArm == 0 || !FloatValue.supports(select.type())) {
            return null;
        }
        Instruction compare = (Instruction) select.operand(0);
        Value arm = select.operand(equalArm);
        Value other = select.operand(3 - equalArm);
        boolean areTheOperands = (arm == compare.operand(0) && other == compare.operand(1))
                || (arm == compare.operand(1) && other == compare.operand(0));
        int ambiguous = FloatClass.ZERO | (facts.denormals(arm.type()).isIeee() ? 0 : FloatClass.SUBNORMAL);
        boolean identical =
                (select.has(Flags.NSZ) && ambiguous == FloatClass.ZERO) || facts.isNever(compare.operand(1), ambiguous);
        if ((areTheOperands && identical) || whenEqual(arm, compare, facts) == other) {
            return reporter.fired(Rewrite.SELECT_EQUAL_FLOATS, other);
        }
        boolean exact = other instanceof Instruction computed && !computed.is(Opcode.CALL) && computed.flags() == 0;
        boolean same = exact
                && arm instanceof Constant
                && facts.isNever(arm, FloatClass.NAN)
                && whenEqual(other, compare, facts) == arm;
        return same && !isPoisonedByOthers((Instruction) other, compare)
                ? reporter.fired(Rewrite.SELECT_EQUAL_FLOATS, other)
                : null;
    }

    private static boolean isPoisonedByOthers(Instruction arm, Instruction compare) {
        for (int i = 0; i < arm.operandCount(); i++) {
            if (arm.operand(i) != compare.operand(0) && FloatValue.of(arm.operand(i)) == null) {
                return true;
            }
        }
        return false;
    }

    /** The operand index of the arm that is taken when a compare finds its operands equal; 0 if there is none. */
    private static int equalArm(Instruction select) {
        Instruction compare = Forms.as(select.operand(0), Opcode.FCMP);
        Predicate predicate = compare == null ? null : compare.predicate();
        if (predicate == Predicate.F_OEQ) {
            return 1;
        }
        return predicate == Predicate.F_UNE ? 2 : 0;
    }

    /** What an arm simplifies to when the compared value equals the constant, which for zero it can in two ways. */
    private static @Nullable Value whenEqual(Value arm, Instruction compare, FloatFacts facts) {
        Value subject = compare.operand(0);
        FloatValue constant = FloatValue.of(compare.operand(1));
        FloatOperation operation = FloatOperation.of(arm);
        if (constant == null || operation == null || !FloatForms.isPure((Instruction) arm, operation)) {
            return null;
        }
        if (!facts.denormals(subject.type()).isIeee()) {
            return null;
        }
        Value result = substitute((Instruction) arm, operation, subject, constant, facts);
        boolean agree = !constant.isZero()
                || result == substitute((Instruction) arm, operation, subject, constant.negate(), facts);
        return agree ? result : null;
    }

    private static @Nullable Value substitute(
            Instruction arm, FloatOperation operation, Value subject, FloatValue constant, FloatFacts facts) {
        Instruction imagined = arm.copy();
        boolean found = false;
        for (int i = 0; i < operation.arity(); i++) {
            if (arm.operand(i) == subject) {
                imagined.setOperand(i, constant.toConstant(subject.type()));
                found = true;
            }
        }
        if (!found) {
            return null;
        }
        Constant folded =
                ConstantFolder.fold(imagined, facts.function().module().layout());
        return folded != null ? folded : Identities.simplify(imagined, operation, false, facts, Reporter.NONE);
    }

    static @Nullable Value combine(Instruction select, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        if (!FloatValue.supports(select.type())) {
            return null;
        }
        int equalArm = equalArm(select);
        Value simpler =
                equalArm == 0 ? null : whenEqual(select.operand(equalArm), (Instruction) select.operand(0), facts);
        if (simpler != null && simpler != select.operand(equalArm)) {
            return reporter.fired(Rewrite.SELECT_EQUAL_FLOATS, FloatForms.rebuild(select, equalArm, simpler, builder));
        }
        return reporter.fired(Rewrite.SELECT_TO_FABS, magnitude(select, 0, facts, builder));
    }

    /** Tries the selects that only this operation uses, with the signs that it does not look at left open. */
    static @Nullable Value combineOperands(
            Instruction user, FloatOperation operation, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        if (operation.isSignChange() && !user.has(Flags.NNAN)) {
            return null;
        }
        boolean ignoresZeros = user.has(Flags.NSZ) || !user.type().scalar().isFloat();
        int unseen = FloatClass.NAN | (ignoresZeros && operation != FloatOperation.FDIV ? FloatClass.ZERO : 0);
        for (int i = 0; i < operation.arity(); i++) {
            Instruction select = Forms.sole(user.operand(i), Opcode.SELECT);
            boolean real = select != null && FloatValue.supports(select.type());
            Value magnitude = select != null && real ? magnitude(select, unseen, facts, builder) : null;
            if (magnitude != null) {
                return reporter.fired(Rewrite.SELECT_TO_FABS, FloatForms.rebuild(user, i, magnitude, builder));
            }
        }
        return null;
    }

    /**
     * A choice between a value and its negation, by its sign, as {@code fabs} or the negation of that.
     *
     * @param unseen the classes whose sign nobody looks at
     */
    private static @Nullable Value magnitude(Instruction select, int unseen, FloatFacts facts, IrBuilder builder) {
        for (int plain = 1; plain <= 2; plain++) {
            Value value = select.operand(plain);
            Value negation = select.operand(3 - plain);
            Instruction subtraction = Forms.as(negation, Opcode.FSUB);
            boolean fromZero =
                    subtraction != null && Forms.isZero(subtraction.operand(0)) && subtraction.operand(1) == value;
            if (fromZero || FloatForms.operandOf(negation, FloatOperation.FNEG) == value) {
                Truth negated = resultSign(select, plain, fromZero, unseen, facts);
                if (!negated.isKnown() || (negated == Truth.TRUE && !Forms.hasOneUse(negation))) {
                    return null;
                }
                Value magnitude = FloatForms.build(FloatOperation.FABS, select.flags(), builder, value);
                return negated == Truth.TRUE
                        ? FloatForms.build(FloatOperation.FNEG, select.flags(), builder, magnitude)
                        : magnitude;
            }
        }
        return null;
    }

    /** The sign bit that the select's result always has, where that can be seen. */
    private static Truth resultSign(Instruction select, int plain, boolean fromZero, int unseen, FloatFacts facts) {
        Value value = select.operand(plain);
        Truth bySignBit = Encodings.signTest(select.operand(0), value);
        if (bySignBit.isKnown() && !fromZero) {
            return Truth.of((bySignBit == Truth.TRUE) == (plain == 1));
        }
        ClassTest test = ClassTest.of(select.operand(0), facts.function());
        if (test == null || test.subject() != value) {
            return Truth.UNKNOWN;
        }
        int poisonous = FloatClass.excludedBy(select.flags() | ((Instruction) select.operand(0)).flags());
        int possible = facts.classes(value) & ~poisonous;
        int kept = possible & (plain == 1 ? test.whenTrue() : test.whenFalse());
        int flipped = FloatClass.negate(possible & (plain == 1 ? test.whenFalse() : test.whenTrue()));
        if (fromZero) {
            // Zero minus either zero is +0, and the sign of the NaN that a subtraction gives is open.
            flipped = (flipped & ~FloatClass.ZERO & ~FloatClass.NAN)
                    | ((flipped & FloatClass.ZERO) != 0 ? FloatClass.POSITIVE_ZERO : 0);
        }
        int results = (kept | flipped) & ~unseen & ~(select.has(Flags.NSZ) ? FloatClass.ZERO : 0);
        if ((results & ~FloatClass.POSITIVE) == 0) {
            return Truth.FALSE;
        }
        return (results & ~FloatClass.NEGATIVE) == 0 ? Truth.TRUE : Truth.UNKNOWN;
    }
}
