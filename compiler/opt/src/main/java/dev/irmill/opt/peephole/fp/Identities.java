package dev.irmill.opt.peephole.fp;

import static dev.irmill.ir.fp.FloatClass.INFINITY;
import static dev.irmill.ir.fp.FloatClass.NAN;
import static dev.irmill.ir.fp.FloatClass.NEGATIVE_ZERO;
import static dev.irmill.ir.fp.FloatClass.POSITIVE_ZERO;
import static dev.irmill.ir.fp.FloatClass.ZERO;
import static dev.irmill.opt.peephole.fp.FloatForms.isNumber;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import org.jspecify.annotations.Nullable;

/** Operations whose result is an operand or a constant. Each holds in every rounding mode that it is asked about. */
final class Identities {
    private Identities() {}

    static @Nullable Value simplify(
            Instruction instruction,
            FloatOperation operation,
            boolean mayRoundDown,
            FloatFacts facts,
            Reporter reporter) {
        Value left = instruction.operand(0);
        Value right = instruction.operand(Math.min(1, operation.arity() - 1));
        if (operation == FloatOperation.POW || operation == FloatOperation.POWI) {
            return reporter.fired(Rewrite.POWER_TRIVIAL, power(left, right));
        }
        if (!FloatForms.isPure(instruction, operation)) {
            return null;
        }
        Value decided = bySpecialOperand(instruction, operation);
        if (decided != null) {
            return reporter.fired(Rewrite.SPECIAL_OPERAND, decided);
        }
        if (operation.isRounding()) {
            return facts.isWhole(left) ? reporter.fired(Rewrite.ROUND_WHOLE, left) : null;
        }
        if (operation.isExtremum()) {
            return reporter.fired(Rewrite.EXTREMUM_DECIDED, extremum(instruction, operation, facts));
        }
        Value result = switch (operation) {
            case FADD -> {
                Value sum = plusZero(instruction, left, right, false, mayRoundDown, facts);
                yield sum != null ? sum : plusZero(instruction, right, left, false, mayRoundDown, facts);
            }
            case FSUB -> difference(instruction, mayRoundDown, facts);
            case FMUL -> {
                Value product = times(instruction, left, right, facts);
                yield product != null ? product : times(instruction, right, left, facts);
            }
            case FDIV -> quotient(instruction, facts);
            case FREM -> instruction.has(Flags.NNAN) && isOnly(left, ZERO, facts) ? left : null;
            case FABS -> facts.signBit(left) == Truth.FALSE || isMagnitude(instruction, facts) ? left : null;
            case COPYSIGN -> {
                Truth sign = facts.signBit(right);
                yield left == right || (sign.isKnown() && sign == facts.signBit(left)) ? left : null;
            }
            case CANONICALIZE -> isCanonical(left, facts) ? left : null;
            case LDEXP -> Forms.isZero(right) || isOnly(left, ZERO | INFINITY, facts) ? left : null;
            case FPTOSI, FPTOUI ->
                facts.isNever(left, FloatClass.NORMAL) ? instruction.type().zero() : null;
            default -> null;
        };
        return result == null
                ? null
                : reporter.fired(Rewrite.named(operation.keyword().concat("-identity")), result);
    }

    private static boolean isOnly(Value value, int classes, FloatFacts facts) {
        return value instanceof Constant && facts.isNever(value, FloatClass.ALL & ~classes);
    }

    /** A constant NaN, infinity or undef that decides the result, or breaks a flag's promise. */
    private static @Nullable Value bySpecialOperand(Instruction instruction, FloatOperation operation) {
        boolean propagates = switch (operation) {
            case FADD, FSUB, FMUL, FDIV, FREM, FMA, FMULADD, MINIMUM, MAXIMUM -> true;
            default -> false;
        };
        Type type = instruction.type();
        for (int i = 0; propagates && i < operation.arity(); i++) {
            int classes = classesOfConstant(instruction.operand(i));
            if ((classes & ~FloatClass.excludedBy(instruction.flags())) == 0) {
                return type.poison();
            }
            if ((classes & ~NAN) == 0) {
                FloatValue nan = FloatValue.of(instruction.operand(i));
                boolean passes = nan != null && nan.is(FloatClass.QUIET_NAN);
                return passes
                        ? instruction.operand(i)
                        : FloatValue.nan(FloatValue.formatOf(type)).toConstant(type);
            }
        }
        return null;
    }

    /** Undef is taken to be a NaN. A value that is no constant may be anything. */
    private static int classesOfConstant(Value value) {
        if (Forms.isUndefOrPoison(value)) {
            return value instanceof Poison ? 0 : FloatClass.QUIET_NAN;
        }
        if (value instanceof ConstantAggregate vector) {
            int classes = 0;
            for (Constant lane : vector.operands()) {
                classes |= classesOfConstant(lane);
            }
            return classes;
        }
        FloatValue constant = FloatValue.of(value);
        return constant == null ? FloatClass.ALL : constant.classify();
    }

    /** Zeros of unlike signs add up to +0, or to -0 when rounding down. Nothing else can change. */
    private static @Nullable Value plusZero(
            Instruction sum, Value value, Value addend, boolean negated, boolean mayRoundDown, FloatFacts facts) {
        int zeros = negated ? FloatClass.negate(classesOfConstant(addend)) : classesOfConstant(addend);
        if ((zeros & ~ZERO) != 0) {
            return null;
        }
        int changed = ((zeros & POSITIVE_ZERO) != 0 ? NEGATIVE_ZERO : 0)
                | ((zeros & NEGATIVE_ZERO) != 0 && mayRoundDown ? POSITIVE_ZERO : 0);
        return changed == 0 || sum.has(Flags.NSZ) || facts.isNever(value, changed) ? value : null;
    }

    private static @Nullable Value difference(Instruction difference, boolean mayRoundDown, FloatFacts facts) {
        Value left = difference.operand(0);
        Value right = difference.operand(1);
        boolean anyZero = difference.has(Flags.NSZ);
        if (left == right && (anyZero || !mayRoundDown)) {
            return difference.has(Flags.NNAN) || facts.isNever(left, NAN | INFINITY)
                    ? left.type().zero()
                    : null;
        }
        Value negated = FloatForms.operandOf(right, FloatOperation.FNEG);
        Value restored = negated == null ? null : plusZero(difference, negated, left, false, mayRoundDown, facts);
        return restored != null ? restored : plusZero(difference, left, right, true, mayRoundDown, facts);
    }

    private static @Nullable Value times(Instruction product, Value value, Value factor, FloatFacts facts) {
        if (isNumber(factor, 1)) {
            return value;
        }
        if (!isOnly(factor, ZERO, facts)) {
            return null;
        }
        int classes = facts.classes(value) & (product.has(Flags.NNAN) ? FloatClass.FINITE : FloatClass.ALL);
        boolean signIsSettled = product.has(Flags.NSZ) || (classes & FloatClass.NEGATIVE) == 0;
        return (classes & ~FloatClass.FINITE) == 0 && signIsSettled ? factor : null;
    }

    private static @Nullable Value quotient(Instruction quotient, FloatFacts facts) {
        Value left = quotient.operand(0);
        Value right = quotient.operand(1);
        Type type = quotient.type();
        if (isNumber(right, 1)) {
            return left;
        }
        if (!quotient.has(Flags.NNAN)) {
            return null;
        }
        if (left == right) {
            return FloatForms.number(type, 1);
        }
        if (quotient.has(Flags.NINF) && isOnly(right, ZERO, facts)) {
            return type.poison();
        }
        return quotient.has(Flags.NSZ) && isOnly(left, ZERO, facts) ? type.zero() : null;
    }

    /** None of these can fail, so they hold for the library function too. */
    private static @Nullable Value power(Value base, Value exponent) {
        if (isNumber(base, 1) || Forms.isZero(exponent) || isNumber(exponent, 0) || isNumber(exponent, -0.0)) {
            return FloatForms.number(base.type(), 1);
        }
        return isNumber(exponent, 1)
                        || (Forms.isOne(exponent) && exponent.type().scalarBits() > 1)
                ? base
                : null;
    }

    private static boolean isMagnitude(Instruction fabs, FloatFacts facts) {
        int ignored = (fabs.has(Flags.NNAN) ? NAN : 0) | (fabs.has(Flags.NSZ) ? NEGATIVE_ZERO : 0);
        return ignored != 0 && facts.isNever(fabs.operand(0), (FloatClass.NEGATIVE | NAN) & ~ignored);
    }

    private static boolean isCanonical(Value value, FloatFacts facts) {
        int suspect = NAN | (facts.denormals(value.type()).isIeee() ? 0 : FloatClass.SUBNORMAL);
        boolean oneEncoding = FloatValue.formatOf(value.type()) != FloatFormat.X86_FP80;
        return FloatOperation.of(value) == FloatOperation.CANONICALIZE
                || (oneEncoding && facts.isNever(value, suspect));
    }

    private static @Nullable Value extremum(Instruction call, FloatOperation operation, FloatFacts facts) {
        Value left = call.operand(0);
        Value right = call.operand(1);
        boolean propagates = operation == FloatOperation.MINIMUM || operation == FloatOperation.MAXIMUM;
        if (left == right || Forms.isUndefOrPoison(right) || isOnly(right, FloatClass.QUIET_NAN, facts)) {
            return left;
        }
        for (int i = 0; i < 2; i++) {
            Instruction inner = FloatForms.as(call.operand(i), operation);
            Value other = call.operand(1 - i);
            boolean keepsZeros = inner != null && (call.has(Flags.NSZ) || !inner.has(Flags.NSZ));
            if (inner != null && keepsZeros && (inner.operand(0) == other || inner.operand(1) == other)) {
                return inner;
            }
        }
        FloatValue bound = FloatValue.of(right);
        if (bound == null || bound.isNaN()) {
            return null;
        }
        int outcomes = Compares.outcomes(left, right, call.flags(), facts);
        int leftWins =
                (operation.isMaximum() ? Predicate.GREATER : Predicate.LESS) | (propagates ? Predicate.UNORDERED : 0);
        int either = bound.is(ZERO | FloatClass.SUBNORMAL) ? 0 : Predicate.EQUAL;
        if ((outcomes & ~(leftWins | either)) == 0) {
            return left;
        }
        return (outcomes & (leftWins | (Predicate.EQUAL & ~either))) == 0 ? right : null;
    }
}
