package dev.irmill.prove.smt;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates operations on constant bit vectors and truths. */
final class ConstantOperations {
    private ConstantOperations() {}

    /** Null unless all operands are constants. A division by zero is left to the solver. */
    static @Nullable Expr fold(Op op, Sort sort, List<Expr> operands) {
        for (Expr operand : operands) {
            if (!operand.isConstant()) {
                return null;
            }
        }
        Expr left = operands.get(0);
        Expr right = operands.get(operands.size() - 1);
        if (op == Op.ITE) {
            return left.isTrue() ? operands.get(1) : right;
        }
        if (sort.equals(Sort.BOOL)) {
            return left.pool().truth(holds(op, left, right));
        }
        BigInteger value = sort.kind() == Sort.Kind.BITS ? value(op, left, right) : null;
        return value == null ? null : left.pool().bits(sort.width(), value);
    }

    private static boolean holds(Op op, Expr left, Expr right) {
        return switch (op) {
            case NOT -> left.isFalse();
            case AND -> left.isTrue() && right.isTrue();
            case OR -> left.isTrue() || right.isTrue();
            case EQ -> left.equals(right);
            case ULT -> left.number().compareTo(right.number()) < 0;
            case SLT -> left.signedNumber().compareTo(right.signedNumber()) < 0;
            case UMUL_OVERFLOWS -> left.number().multiply(right.number()).bitLength() > left.width();
            case SMUL_OVERFLOWS ->
                left.signedNumber().multiply(right.signedNumber()).bitLength() >= left.width();
            default -> throw new IllegalArgumentException(op + " is no condition");
        };
    }

    private static @Nullable BigInteger value(Op op, Expr left, Expr right) {
        BigInteger a = left.number();
        BigInteger b = right.number();
        int width = left.width();
        int amount = b.min(BigInteger.valueOf(width)).intValue();
        return switch (op) {
            case ADD -> a.add(b);
            case SUB -> a.subtract(b);
            case MUL -> a.multiply(b);
            case UDIV -> right.isFalse() ? null : a.divide(b);
            case UREM -> right.isFalse() ? null : a.remainder(b);
            case SDIV -> right.isFalse() ? null : left.signedNumber().divide(right.signedNumber());
            case SREM -> right.isFalse() ? null : left.signedNumber().remainder(right.signedNumber());
            case SHL -> a.shiftLeft(amount);
            case LSHR -> a.shiftRight(amount);
            case ASHR -> left.signedNumber().shiftRight(amount);
            case BIT_AND -> a.and(b);
            case BIT_OR -> a.or(b);
            case BIT_XOR -> a.xor(b);
            case CONCAT -> a.shiftLeft(right.width()).or(b);
            case SIGN_EXTEND -> left.signedNumber();
            case TRAILING_ZEROS -> BigInteger.valueOf(a.setBit(width).getLowestSetBit());
            case LEADING_ZEROS -> BigInteger.valueOf((long) width - a.bitLength());
            default -> null;
        };
    }
}
