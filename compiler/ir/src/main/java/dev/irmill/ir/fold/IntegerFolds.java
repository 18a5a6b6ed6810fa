package dev.irmill.ir.fold;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Undef;
import java.math.BigInteger;

/** Arithmetic on scalar integers of any width. Up to 64 bits it runs in {@code long}. */
public final class IntegerFolds {
    private IntegerFolds() {}

    /** The result, or poison where a promise is broken or the operation is undefined. */
    public static Constant binary(Opcode opcode, ConstantInt left, ConstantInt right, int flags) {
        if (isUndefined(opcode, left, right) || (flags != 0 && breaksPromise(opcode, left, right, flags))) {
            return left.type().poison();
        }
        return wrapping(opcode, left, right);
    }

    private static boolean isUndefined(Opcode opcode, ConstantInt left, ConstantInt right) {
        return switch (opcode) {
            case UDIV, UREM -> right.isZero();
            case SDIV, SREM -> right.isZero() || (right.isAllOnes() && left == signedMin(left.intType()));
            case SHL, LSHR, ASHR -> !isBelow(right, left.width());
            default -> false;
        };
    }

    private static boolean breaksPromise(Opcode opcode, ConstantInt left, ConstantInt right, int flags) {
        boolean exact = (flags & Flags.EXACT) != 0;
        return switch (opcode) {
            case ADD, SUB, MUL, SHL ->
                ((flags & Flags.NSW) != 0 && overflows(opcode, left, right, true))
                        || ((flags & Flags.NUW) != 0 && overflows(opcode, left, right, false));
            case UDIV -> exact && !wrapping(Opcode.UREM, left, right).isZero();
            case SDIV -> exact && !wrapping(Opcode.SREM, left, right).isZero();
            case LSHR, ASHR -> exact && trailingZeros(left) < right.unsigned();
            case OR ->
                (flags & Flags.DISJOINT) != 0
                        && !wrapping(Opcode.AND, left, right).isZero();
            default -> false;
        };
    }

    /** The result modulo 2 to the width. The divisor must not be zero, and a shift must be below the width. */
    public static ConstantInt wrapping(Opcode opcode, ConstantInt left, ConstantInt right) {
        IntType type = left.intType();
        return type.width() <= Long.SIZE
                ? type.constant(narrow(opcode, left, right))
                : type.constant(wide(opcode, left, right));
    }

    private static long narrow(Opcode opcode, ConstantInt left, ConstantInt right) {
        return switch (opcode) {
            case ADD -> left.signed() + right.signed();
            case SUB -> left.signed() - right.signed();
            case MUL -> left.signed() * right.signed();
            case UDIV -> Long.divideUnsigned(left.unsigned(), right.unsigned());
            case UREM -> Long.remainderUnsigned(left.unsigned(), right.unsigned());
            case SDIV -> left.signed() / right.signed();
            case SREM -> left.signed() % right.signed();
            case SHL -> left.signed() << right.unsigned();
            case LSHR -> left.unsigned() >>> right.unsigned();
            case ASHR -> left.signed() >> right.unsigned();
            case AND -> left.signed() & right.signed();
            case OR -> left.signed() | right.signed();
            case XOR -> left.signed() ^ right.signed();
            default -> throw new IllegalArgumentException(opcode + " is no integer operation");
        };
    }

    private static BigInteger wide(Opcode opcode, ConstantInt left, ConstantInt right) {
        BigInteger first = left.bigSigned();
        BigInteger second = right.bigSigned();
        return switch (opcode) {
            case ADD -> first.add(second);
            case SUB -> first.subtract(second);
            case MUL -> first.multiply(second);
            case UDIV -> left.bigUnsigned().divide(right.bigUnsigned());
            case UREM -> left.bigUnsigned().remainder(right.bigUnsigned());
            case SDIV -> first.divide(second);
            case SREM -> first.remainder(second);
            case SHL -> first.shiftLeft(second.intValue());
            case LSHR -> left.bigUnsigned().shiftRight(second.intValue());
            case ASHR -> first.shiftRight(second.intValue());
            case AND -> first.and(second);
            case OR -> first.or(second);
            case XOR -> first.xor(second);
            default -> throw new IllegalArgumentException(opcode + " is no integer operation");
        };
    }

    /** Whether an add, sub, mul or shl wraps around. A shift must be below the width. */
    public static boolean overflows(Opcode opcode, ConstantInt left, ConstantInt right, boolean signed) {
        ConstantInt result = wrapping(opcode, left, right);
        boolean signChanged = result.isNegative() != left.isNegative();
        boolean sameSigns = left.isNegative() == right.isNegative();
        return switch (opcode) {
            case ADD -> signed ? sameSigns && signChanged : holds(Predicate.ULT, result, left);
            case SUB -> signed ? !sameSigns && signChanged : holds(Predicate.ULT, left, right);
            case SHL -> wrapping(signed ? Opcode.ASHR : Opcode.LSHR, result, right) != left;
            case MUL -> {
                if (signed && right.isAllOnes()) {
                    yield left == signedMin(left.intType());
                }
                yield !right.isZero() && wrapping(signed ? Opcode.SDIV : Opcode.UDIV, result, right) != left;
            }
            default -> throw new IllegalArgumentException(opcode + " cannot overflow");
        };
    }

    /** Whether an integer compare is true. */
    public static boolean holds(Predicate predicate, ConstantInt left, ConstantInt right) {
        int order = left.fitsLong() && right.fitsLong()
                ? Long.compare(left.signed(), right.signed())
                : left.bigSigned().compareTo(right.bigSigned());
        if (!predicate.isSigned() && left.isNegative() != right.isNegative()) {
            order = -order;
        }
        int outcome = order == 0 ? Predicate.EQUAL : order < 0 ? Predicate.LESS : Predicate.GREATER;
        return (predicate.outcomes() & outcome) != 0;
    }

    /** A trunc, zext or sext. */
    static Constant resize(Opcode opcode, ConstantInt value, IntType type, int flags) {
        ConstantInt result = resize(value, type, opcode == Opcode.SEXT);
        boolean broken = ((flags & Flags.NNEG) != 0 && value.isNegative())
                || ((flags & Flags.NUW) != 0 && resize(result, value.intType(), false) != value)
                || ((flags & Flags.NSW) != 0 && resize(result, value.intType(), true) != value);
        return broken ? type.poison() : result;
    }

    /** The value truncated or extended to another width. */
    public static ConstantInt resize(ConstantInt value, IntType type, boolean signed) {
        if (type.width() <= Long.SIZE) {
            return type.constant(signed ? value.signed() : value.unsigned());
        }
        return type.constant(signed ? value.bigSigned() : value.bigUnsigned());
    }

    /** An operation of which an operand is undef or poison. Each undef takes the value that folds best. */
    static Constant binaryOfUndef(Opcode opcode, Constant left, Constant right) {
        Type type = left.type();
        if (left instanceof Poison || right instanceof Poison) {
            return type.poison();
        }
        boolean both = left == right;
        Constant other = left instanceof Undef ? right : left;
        return switch (opcode) {
            case ADD, SUB -> type.undef();
            case XOR -> both ? type.zero() : type.undef();
            case AND -> both ? type.undef() : type.zero();
            case OR -> both ? type.undef() : Constants.integer(type, -1);
            case MUL ->
                both || (other instanceof ConstantInt factor && (factor.signed() & 1) != 0)
                        ? type.undef()
                        : type.zero();
            case UDIV, SDIV, UREM, SREM -> right instanceof Undef || right.isZero() ? type.poison() : type.zero();
            default -> {
                boolean tooFar = right instanceof ConstantInt amount && !isBelow(amount, amount.width());
                yield right instanceof Undef || tooFar ? type.poison() : right.isZero() ? left : type.zero();
            }
        };
    }

    /** Whether the value, taken as unsigned, is below a bound that is not negative. */
    public static boolean isBelow(ConstantInt value, long bound) {
        return value.fitsLong() && Long.compareUnsigned(value.unsigned(), bound) < 0;
    }

    public static ConstantInt signedMin(IntType type) {
        int top = type.width() - 1;
        return top < Long.SIZE ? type.constant(1L << top) : type.constant(BigInteger.ONE.shiftLeft(top));
    }

    public static ConstantInt signedMax(IntType type) {
        return wrapping(Opcode.XOR, signedMin(type), type.constant(-1));
    }

    /** The width for zero. */
    public static int trailingZeros(ConstantInt value) {
        if (value.isZero()) {
            return value.width();
        }
        return value.fitsLong()
                ? Long.numberOfTrailingZeros(value.signed())
                : value.bigSigned().getLowestSetBit();
    }

    public static int leadingZeros(ConstantInt value) {
        return value.width() <= Long.SIZE
                ? Long.numberOfLeadingZeros(value.unsigned()) - (Long.SIZE - value.width())
                : value.width() - value.bigUnsigned().bitLength();
    }

    public static int bitCount(ConstantInt value) {
        return value.width() <= Long.SIZE
                ? Long.bitCount(value.unsigned())
                : value.bigUnsigned().bitCount();
    }
}
