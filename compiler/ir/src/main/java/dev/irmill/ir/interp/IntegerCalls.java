package dev.irmill.ir.interp;

import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The integer intrinsics on scalars, each stated as its definition among the unbounded integers. */
final class IntegerCalls {
    private IntegerCalls() {}

    static boolean handles(Intrinsic intrinsic) {
        return intrinsic.has(IntrinsicTrait.INTEGER);
    }

    /**
     * One lane of the result.
     *
     * @param width of the first operand
     * @param resultWidth of the result, or of its first field
     * @param overflowField whether the second field of a {@code with.overflow} result is wanted
     */
    static Scalar evaluate(Intrinsic intrinsic, int width, int resultWidth, boolean overflowField, Scalar... operands) {
        boolean exact = true;
        boolean undef = false;
        for (Scalar operand : operands) {
            if (operand.isPoison()) {
                return operand;
            }
            exact &= operand.isExact();
            undef |= operand.isUndef();
        }
        Scalar last = operands[operands.length - 1];
        if (!exact) {
            boolean mayBePoison = switch (intrinsic) {
                case ABS, CTLZ, CTTZ -> last.bits != 0;
                case SSHL_SAT, USHL_SAT -> true;
                default -> false;
            };
            if (mayBePoison) {
                return Scalar.POISON;
            }
            return undef ? Scalar.UNDEF : Scalar.ANY;
        }
        BigInteger result = result(intrinsic, width, overflowField, operands);
        return result == null ? Scalar.POISON : Scalar.wrap(result, resultWidth);
    }

    /** Null stands for poison. */
    private static @Nullable BigInteger result(
            Intrinsic intrinsic, int width, boolean overflowField, Scalar[] operands) {
        boolean signed = switch (intrinsic) {
            case ABS, SMAX, SMIN, SCMP, SADD_SAT, SSUB_SAT, SSHL_SAT, SMUL_HIGH -> true;
            case SADD_WITH_OVERFLOW, SSUB_WITH_OVERFLOW, SMUL_WITH_OVERFLOW -> true;
            default -> false;
        };
        Scalar last = operands[operands.length - 1];
        BigInteger a = signed ? operands[0].signed(width) : operands[0].unsigned();
        BigInteger b = signed ? last.signed(width) : last.unsigned();
        boolean poisonAtEdge = last.bits != 0;
        return switch (intrinsic) {
            case ABS -> poisonAtEdge && a.abs().bitLength() == width ? null : a.abs();
            case SMAX, UMAX -> a.max(b);
            case SMIN, UMIN -> a.min(b);
            case SCMP, UCMP -> BigInteger.valueOf(a.compareTo(b));
            case BSWAP -> reverse(a, width, Byte.SIZE);
            case BITREVERSE -> reverse(a, width, 1);
            case CTPOP -> BigInteger.valueOf(a.bitCount());
            case CTLZ -> poisonAtEdge && a.signum() == 0 ? null : BigInteger.valueOf((long) width - a.bitLength());
            case CTTZ ->
                poisonAtEdge && a.signum() == 0
                        ? null
                        : BigInteger.valueOf(a.setBit(width).getLowestSetBit());
            case UMUL_HIGH, SMUL_HIGH -> a.multiply(b).shiftRight(width);
            case FSHL, FSHR -> {
                int amount = b.mod(BigInteger.valueOf(width)).intValue();
                BigInteger both = a.shiftLeft(width).or(operands[1].unsigned());
                yield both.shiftRight(intrinsic == Intrinsic.FSHL ? width - amount : amount);
            }
            case SADD_SAT, UADD_SAT -> clamp(a.add(b), width, signed);
            case SSUB_SAT, USUB_SAT -> clamp(a.subtract(b), width, signed);
            case SSHL_SAT, USHL_SAT ->
                last.unsigned().compareTo(BigInteger.valueOf(width)) >= 0
                        ? null
                        : clamp(a.shiftLeft((int) last.bits), width, signed);
            case SADD_WITH_OVERFLOW, UADD_WITH_OVERFLOW -> field(a.add(b), width, signed, overflowField);
            case SSUB_WITH_OVERFLOW, USUB_WITH_OVERFLOW -> field(a.subtract(b), width, signed, overflowField);
            default -> field(a.multiply(b), width, signed, overflowField);
        };
    }

    private static BigInteger field(BigInteger exact, int width, boolean signed, boolean overflowField) {
        if (!overflowField) {
            return exact;
        }
        return clamp(exact, width, signed).equals(exact) ? BigInteger.ZERO : BigInteger.ONE;
    }

    /** The nearest number that an integer of this width holds. */
    static BigInteger clamp(BigInteger value, int width, boolean signed) {
        BigInteger above = BigInteger.ONE.shiftLeft(signed ? width - 1 : width);
        return value.min(above.subtract(BigInteger.ONE)).max(signed ? above.negate() : BigInteger.ZERO);
    }

    private static BigInteger reverse(BigInteger value, int width, int group) {
        BigInteger result = BigInteger.ZERO;
        BigInteger groupMask = BigInteger.valueOf((1L << group) - 1);
        for (int at = 0; at < width; at += group) {
            result = result.shiftLeft(group).or(value.shiftRight(at).and(groupMask));
        }
        return result;
    }
}
