package dev.irmill.prove.semantics;

import dev.irmill.ir.Intrinsic;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import dev.irmill.prove.smt.Pool;
import java.util.List;

/** The intrinsics on integers, on one lane. */
public final class IntegerIntrinsics {
    private IntegerIntrinsics() {}

    /** The result, or for {@code with.overflow} its first field. */
    static Lane evaluate(Intrinsic intrinsic, int resultWidth, List<Lane> operands) {
        Expr a = operands.get(0).bits();
        Expr b = operands.get(operands.size() - 1).bits();
        Pool pool = a.pool();
        Expr poison = pool.any(operands.stream().map(Lane::poison).toList());
        Expr broken = switch (intrinsic) {
            case ABS -> b.eq(1).and(a.eq(pool.signBit(a.width())));
            case CTLZ, CTTZ -> b.eq(1).and(a.eq(0));
            case SSHL_SAT, USHL_SAT -> b.isBelow(b.width()).not();
            default -> pool.truth(false);
        };
        Expr result = switch (intrinsic) {
            case ABS -> a.isNegative().pick(a.like(0).sub(a), a);
            case SMAX -> a.slt(b).pick(b, a);
            case SMIN -> a.slt(b).pick(a, b);
            case UMAX -> a.ult(b).pick(b, a);
            case UMIN -> a.ult(b).pick(a, b);
            case SCMP -> a.slt(b).pick(pool.bits(resultWidth, -1), a.ne(b).toBits(resultWidth));
            case UCMP -> a.ult(b).pick(pool.bits(resultWidth, -1), a.ne(b).toBits(resultWidth));
            case BSWAP -> reverse(a, Byte.SIZE);
            case BITREVERSE -> reverse(a, 1);
            case CTPOP -> countOnes(a);
            case CTLZ -> a.apply(Op.LEADING_ZEROS);
            case CTTZ -> a.apply(Op.TRAILING_ZEROS);
            case FSHL, FSHR ->
                funnel(intrinsic == Intrinsic.FSHL, a, operands.get(1).bits(), b);
            case UMUL_HIGH, SMUL_HIGH -> {
                int wide = 2 * a.width();
                boolean signed = intrinsic == Intrinsic.SMUL_HIGH;
                yield a.resize(wide, signed)
                        .apply(Op.MUL, b.resize(wide, signed))
                        .extract(a.width(), a.width());
            }
            case SADD_SAT, UADD_SAT, SSUB_SAT, USUB_SAT, SSHL_SAT, USHL_SAT ->
                overflows(intrinsic, a, b).pick(bound(intrinsic, a), a.apply(operationOf(intrinsic), b));
            default -> a.apply(operationOf(intrinsic), b);
        };
        return new Lane(result, poison.or(broken));
    }

    /** Whether the operation of a saturating or {@code with.overflow} intrinsic overflows. */
    static Expr overflows(Intrinsic intrinsic, Expr a, Expr b) {
        return Integers.overflows(operationOf(intrinsic), a, b, isSigned(intrinsic));
    }

    private static Op operationOf(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case SADD_SAT, UADD_SAT, SADD_WITH_OVERFLOW, UADD_WITH_OVERFLOW -> Op.ADD;
            case SSUB_SAT, USUB_SAT, SSUB_WITH_OVERFLOW, USUB_WITH_OVERFLOW -> Op.SUB;
            case SMUL_WITH_OVERFLOW, UMUL_WITH_OVERFLOW -> Op.MUL;
            case SSHL_SAT, USHL_SAT -> Op.SHL;
            default -> throw new Unsupported(intrinsic.baseName());
        };
    }

    private static boolean isSigned(Intrinsic intrinsic) {
        return intrinsic.name().startsWith("S");
    }

    /** What a saturating operation gives when it overflows. A signed one can only do so away from zero. */
    private static Expr bound(Intrinsic intrinsic, Expr first) {
        Expr least = first.pool().signBit(first.width());
        if (isSigned(intrinsic)) {
            return first.isNegative().pick(least, least.not());
        }
        return first.like(intrinsic == Intrinsic.USUB_SAT ? 0 : -1);
    }

    private static Expr funnel(boolean left, Expr high, Expr low, Expr amount) {
        int width = high.width();
        Expr distance = Integer.bitCount(width) == 1
                ? amount.and(amount.like(width - 1L))
                : amount.apply(Op.UREM, amount.like(width));
        Expr rest = amount.like(width).sub(distance);
        return high.apply(Op.SHL, left ? distance : rest).or(low.apply(Op.LSHR, left ? rest : distance));
    }

    private static Expr reverse(Expr value, int group) {
        Expr result = value.extract(0, group);
        for (int at = group; at < value.width(); at += group) {
            result = result.concat(value.extract(at, group));
        }
        return result;
    }

    public static Expr countOnes(Expr value) {
        return sumOfBits(value).resize(value.width(), false);
    }

    /** In as few bits as the sum needs. */
    private static Expr sumOfBits(Expr value) {
        int width = value.width();
        if (width == 1) {
            return value;
        }
        int needed = Integer.SIZE - Integer.numberOfLeadingZeros(width);
        Expr low = sumOfBits(value.extract(0, width / 2));
        Expr high = sumOfBits(value.extract(width / 2, width - width / 2));
        return low.resize(needed, false).add(high.resize(needed, false));
    }
}
