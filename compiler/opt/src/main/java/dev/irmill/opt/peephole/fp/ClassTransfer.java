package dev.irmill.opt.peephole.fp;

import static dev.irmill.ir.fp.FloatClass.ABOVE_ZERO;
import static dev.irmill.ir.fp.FloatClass.ALL;
import static dev.irmill.ir.fp.FloatClass.BELOW_ZERO;
import static dev.irmill.ir.fp.FloatClass.FINITE;
import static dev.irmill.ir.fp.FloatClass.INFINITY;
import static dev.irmill.ir.fp.FloatClass.NAN;
import static dev.irmill.ir.fp.FloatClass.NEGATIVE;
import static dev.irmill.ir.fp.FloatClass.NEGATIVE_INFINITY;
import static dev.irmill.ir.fp.FloatClass.NEGATIVE_ZERO;
import static dev.irmill.ir.fp.FloatClass.NORMAL;
import static dev.irmill.ir.fp.FloatClass.POSITIVE;
import static dev.irmill.ir.fp.FloatClass.POSITIVE_INFINITY;
import static dev.irmill.ir.fp.FloatClass.POSITIVE_ZERO;
import static dev.irmill.ir.fp.FloatClass.QUIET_NAN;
import static dev.irmill.ir.fp.FloatClass.SUBNORMAL;
import static dev.irmill.ir.fp.FloatClass.ZERO;

import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;

/** The classes that an operation's result may be in, given those of its operands. */
final class ClassTransfer {
    private static final int NUMBER = ALL & ~NAN;

    private ClassTransfer() {}

    /**
     * The result's classes, in IEEE arithmetic. They hold in every rounding mode that is allowed for.
     *
     * @param square whether the first two operands are one value
     */
    static int of(FloatOperation operation, int[] operands, boolean square, boolean mayRoundDown) {
        int a = operands[0];
        int b = operands[Math.min(1, operands.length - 1)];
        return switch (operation) {
            case FADD -> sum(a, b, mayRoundDown);
            case FSUB -> sum(a, FloatClass.negate(b), mayRoundDown);
            case FMUL -> product(a, b, square);
            case FMA, FMULADD -> {
                // Unlike a plain sum, this one can underflow.
                int product = product(a, b, square);
                yield sum(product, operands[2], mayRoundDown) | (sameSign(product | operands[2]) & ZERO);
            }
            case FDIV ->
                signs(a, b, square)
                        | nanIf(has(a | b, NAN)
                                || (has(a, ZERO) && has(b, ZERO))
                                || (has(a, INFINITY) && has(b, INFINITY)));
            case FREM -> (sameSign(a) & FINITE) | nanIf(has(a | b, NAN) || has(a, INFINITY) || has(b, ZERO));
            case SQRT ->
                (a & (ZERO | POSITIVE_INFINITY))
                        | (has(a, ABOVE_ZERO & FINITE) ? NORMAL & POSITIVE : 0)
                        | nanIf(has(a, NAN | BELOW_ZERO));
            case CANONICALIZE -> quieted(a);
            case FLOOR, CEIL, TRUNC, ROUND, ROUNDEVEN, RINT, NEARBYINT ->
                (sameSign(a) & (NORMAL | ZERO)) | (a & INFINITY) | nanIf(has(a, NAN));
            case MINNUM, MAXNUM, MINIMUM, MAXIMUM, MINIMUMNUM, MAXIMUMNUM -> extremum(operation, a, b);
            case FPEXT -> quieted(a) | (sameSign(a & SUBNORMAL) & NORMAL);
            case FPTRUNC -> (a & (ZERO | INFINITY)) | sameSign(a & (NORMAL | SUBNORMAL)) | nanIf(has(a, NAN));
            case LDEXP -> sameSign(a) | nanIf(has(a, NAN));
            case SIN, COS -> FINITE | nanIf(has(a, NAN | INFINITY));
            case EXP, EXP2, EXP10 -> POSITIVE | nanIf(has(a, NAN));
            case LOG, LOG2, LOG10 ->
                (FINITE & ~NEGATIVE_ZERO)
                        | (mayRoundDown ? NEGATIVE_ZERO : 0)
                        | (a & POSITIVE_INFINITY)
                        | (has(a, ZERO) ? NEGATIVE_INFINITY : 0)
                        | nanIf(has(a, NAN | BELOW_ZERO));
            case POWI -> (has(a, NEGATIVE) ? NUMBER : POSITIVE) | nanIf(has(a, NAN));
            default -> ALL;
        };
    }

    /** The classes after an operation that passes numbers through. A signalling NaN may or may not be quieted. */
    static int quieted(int classes) {
        return classes | nanIf(has(classes, NAN));
    }

    private static boolean has(int classes, int wanted) {
        return (classes & wanted) != 0;
    }

    private static int nanIf(boolean possible) {
        return possible ? QUIET_NAN : 0;
    }

    /** All numbers with a sign that one of these has. */
    private static int sameSign(int classes) {
        return (has(classes, NEGATIVE) ? NEGATIVE : 0) | (has(classes, POSITIVE) ? POSITIVE : 0);
    }

    /** All numbers with a sign that a product or quotient may have. */
    private static int signs(int a, int b, boolean square) {
        if (square) {
            return POSITIVE;
        }
        return (has(b, POSITIVE) ? sameSign(a) : 0) | (has(b, NEGATIVE) ? FloatClass.negate(sameSign(a)) : 0);
    }

    private static int product(int a, int b, boolean square) {
        boolean invalid = (has(a, ZERO) && has(b, INFINITY)) || (has(a, INFINITY) && has(b, ZERO));
        return signs(a, b, square) | nanIf(has(a | b, NAN) || (invalid && !square));
    }

    /** A sum never underflows to zero, so it is -0 only from two of those, or by cancelling while rounding down. */
    private static int sum(int a, int b, boolean mayRoundDown) {
        boolean negativeZero = has(a & b, NEGATIVE_ZERO) || (mayRoundDown && has(a | b, NEGATIVE));
        boolean invalid = has(a, INFINITY) && has(FloatClass.negate(a & INFINITY), b);
        return (has(a | b, BELOW_ZERO) ? BELOW_ZERO : 0)
                | (has(a | b, ABOVE_ZERO) ? ABOVE_ZERO : 0)
                | (has(a | b, POSITIVE) ? POSITIVE_ZERO : 0)
                | (negativeZero ? NEGATIVE_ZERO : 0)
                | nanIf(has(a | b, NAN) || invalid);
    }

    private static int extremum(FloatOperation operation, int a, int b) {
        boolean propagates = operation == FloatOperation.MAXIMUM || operation == FloatOperation.MINIMUM;
        return operation.isMaximum()
                ? maximum(a, b, propagates)
                : FloatClass.negate(maximum(FloatClass.negate(a), FloatClass.negate(b), propagates));
    }

    private static int maximum(int a, int b, boolean propagates) {
        int numbers = (a | b) & NUMBER;
        for (int operand : new int[] {a, b}) {
            // The result is no less than an operand that counts. Zeros of both signs may be taken as equal.
            if (propagates || !has(operand, NAN)) {
                int least = Integer.lowestOneBit(operand & NUMBER);
                numbers &= -(least == POSITIVE_ZERO ? NEGATIVE_ZERO : least);
            }
        }
        boolean nan = propagates ? has(a | b, NAN) : has(a, NAN) && has(b, NAN);
        return numbers | (nan ? NAN : 0);
    }
}
