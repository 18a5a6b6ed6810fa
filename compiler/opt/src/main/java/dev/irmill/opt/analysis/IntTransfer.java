package dev.irmill.opt.analysis;

import static dev.irmill.opt.analysis.Bits.below;
import static dev.irmill.opt.analysis.Bits.mask;
import static dev.irmill.opt.analysis.Bits.maxSigned;
import static dev.irmill.opt.analysis.Bits.maxUnsigned;
import static dev.irmill.opt.analysis.Bits.minSigned;
import static dev.irmill.opt.analysis.Bits.minUnsigned;
import static dev.irmill.opt.analysis.Bits.signExtend;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;

/** The facts of an integer operation's result, from those of its operands. */
public final class IntTransfer {
    private IntTransfer() {}

    public static IntFacts binary(Opcode opcode, int flags, IntFacts left, IntFacts right) {
        return switch (opcode) {
            case ADD -> add(left, right, flags);
            case SUB -> subtract(left, right, flags);
            case MUL -> multiply(left, right, flags);
            case UDIV -> divide(left, right, flags);
            case SDIV -> divideSigned(left, right, flags);
            case UREM -> remainder(left, right);
            case SREM -> remainderSigned(left, right);
            case SHL -> shiftLeft(left, right, flags);
            case LSHR -> shiftRight(left, right, flags);
            case ASHR -> shiftRightSigned(left, right);
            case AND -> and(left, right);
            case OR -> not(and(not(left), not(right)));
            case XOR -> xor(left, right);
            default -> IntFacts.unknown(left.width());
        };
    }

    /** Those of {@code nuw} and {@code nsw} that an add, sub, mul or shl is sure to keep. */
    public static int provenFlags(Opcode opcode, IntFacts left, IntFacts right) {
        int width = left.width();
        boolean unsigned = false;
        boolean signed = false;
        switch (opcode) {
            case ADD -> {
                unsigned = !Bits.unsignedAddOverflows(left.umax(), right.umax(), width);
                signed = !Bits.signedAddOverflows(left.smax(), right.smax(), width)
                        && !Bits.signedAddOverflows(left.smin(), right.smin(), width);
            }
            case SUB -> {
                unsigned = !below(left.umin(), right.umax());
                signed = !Bits.signedSubOverflows(left.smax(), right.smin(), width)
                        && !Bits.signedSubOverflows(left.smin(), right.smax(), width);
            }
            case MUL -> {
                unsigned = !Bits.unsignedMulOverflows(left.umax(), right.umax(), width);
                signed = !Bits.signedMulOverflows(left.smax(), right.smax(), width)
                        && !Bits.signedMulOverflows(left.smin(), right.smin(), width)
                        && !Bits.signedMulOverflows(left.smin(), right.smax(), width)
                        && !Bits.signedMulOverflows(left.smax(), right.smin(), width);
            }
            case SHL -> {
                unsigned = left.leadingZeros() >= largestShift(right);
                signed = left.signBits() > largestShift(right);
            }
            default -> {}
        }
        return (unsigned ? Flags.NUW : 0) | (signed ? Flags.NSW : 0);
    }

    private static IntFacts add(IntFacts left, IntFacts right, int flags) {
        int width = left.width();
        long umin = 0;
        long umax = mask(width);
        long smin = minSigned(width);
        long smax = maxSigned(width);
        if ((flags & Flags.NUW) != 0) {
            umin = Bits.saturatingUnsignedAdd(left.umin(), right.umin(), width);
            umax = Bits.saturatingUnsignedAdd(left.umax(), right.umax(), width);
        }
        if ((flags & Flags.NSW) != 0) {
            smin = Bits.saturatingAdd(left.smin(), right.smin(), width);
            smax = Bits.saturatingAdd(left.smax(), right.smax(), width);
        }
        return sum(left, right, 0, umin, umax, smin, smax);
    }

    private static IntFacts subtract(IntFacts left, IntFacts right, int flags) {
        int width = left.width();
        long umin = 0;
        long umax = mask(width);
        long smin = minSigned(width);
        long smax = maxSigned(width);
        if ((flags & Flags.NUW) != 0) {
            umin = Bits.saturatingUnsignedSub(left.umin(), right.umax());
            umax = Bits.saturatingUnsignedSub(left.umax(), right.umin());
        }
        if ((flags & Flags.NSW) != 0) {
            smin = Bits.saturatingSub(left.smin(), right.smax(), width);
            smax = Bits.saturatingSub(left.smax(), right.smin(), width);
        }
        return sum(left, not(right), 1, umin, umax, smin, smax);
    }

    /** The wrapping {@code left + right + carry}, which is also known to lie within the given bounds. */
    private static IntFacts sum(IntFacts left, IntFacts right, int carry, long umin, long umax, long smin, long smax) {
        int width = left.width();
        long mask = mask(width);
        // A bit's carry is known where the smallest and the largest sum agree on it.
        long largest = ~left.zeros() + ~right.zeros() + carry;
        long smallest = left.ones() + right.ones() + carry;
        long carryKnown = ~(largest ^ left.zeros() ^ right.zeros()) | (smallest ^ left.ones() ^ right.ones());
        long known = (left.zeros() | left.ones()) & (right.zeros() | right.ones()) & carryKnown;

        // The sums form an arc on the number circle, unless the two spans together go all the way round.
        boolean unsignedArc = !Bits.unsignedAddOverflows(left.umax() - left.umin(), right.umax() - right.umin(), width);
        boolean signedArc = !Bits.unsignedAddOverflows(left.smax() - left.smin(), right.smax() - right.smin(), width);
        long low = (left.umin() + right.umin() + carry) & mask;
        long high = (left.umax() + right.umax() + carry) & mask;
        long signedLow = signExtend(left.smin() + right.smin() + carry, width);
        long signedHigh = signExtend(left.smax() + right.smax() + carry, width);
        boolean unsignedHolds = unsignedArc && !below(high, low);
        boolean signedHolds = signedArc && signedLow <= signedHigh;
        return IntFacts.of(
                width,
                ~largest & known,
                smallest & known,
                unsignedHolds ? maxUnsigned(umin, low) : umin,
                unsignedHolds ? minUnsigned(umax, high) : umax,
                signedHolds ? Math.max(smin, signedLow) : smin,
                signedHolds ? Math.min(smax, signedHigh) : smax);
    }

    private static IntFacts multiply(IntFacts left, IntFacts right, int flags) {
        int width = left.width();
        int leftKnown = Long.numberOfTrailingZeros(~(left.zeros() | left.ones()));
        int rightKnown = Long.numberOfTrailingZeros(~(right.zeros() | right.ones()));
        long known = mask(Math.min(leftKnown + right.trailingZeros(), rightKnown + left.trailingZeros()));
        long product = left.ones() * right.ones();
        IntFacts result = IntFacts.ofBits(width, ~product & known, product & known);
        int kept = flags | provenFlags(Opcode.MUL, left, right);
        if ((kept & Flags.NUW) != 0) {
            long min = Bits.saturatingUnsignedMul(left.umin(), right.umin(), width);
            long max = Bits.saturatingUnsignedMul(left.umax(), right.umax(), width);
            result = result.and(IntFacts.ofUnsigned(width, min, max));
        }
        if ((kept & Flags.NSW) != 0) {
            result = result.and(spanning(
                    width,
                    Bits.saturatingMul(left.smin(), right.smin(), width),
                    Bits.saturatingMul(left.smin(), right.smax(), width),
                    Bits.saturatingMul(left.smax(), right.smin(), width),
                    Bits.saturatingMul(left.smax(), right.smax(), width)));
        }
        boolean staysNonZero = (kept & (Flags.NUW | Flags.NSW)) != 0 && left.isNonZero() && right.isNonZero();
        return staysNonZero ? nonZero(result) : result;
    }

    private static IntFacts spanning(int width, long first, long second, long third, long fourth) {
        long min = Math.min(Math.min(first, second), Math.min(third, fourth));
        long max = Math.max(Math.max(first, second), Math.max(third, fourth));
        return IntFacts.ofSigned(width, min, max);
    }

    private static IntFacts nonZero(IntFacts facts) {
        return facts.and(IntFacts.ofUnsigned(facts.width(), 1, facts.mask()));
    }

    private static IntFacts divide(IntFacts left, IntFacts right, int flags) {
        long min = Long.divideUnsigned(left.umin(), maxUnsigned(right.umax(), 1));
        long max = Long.divideUnsigned(left.umax(), maxUnsigned(right.umin(), 1));
        return exactQuotient(IntFacts.ofUnsigned(left.width(), min, max), left, flags);
    }

    private static IntFacts exactQuotient(IntFacts quotient, IntFacts dividend, int flags) {
        return (flags & Flags.EXACT) != 0 && dividend.isNonZero() ? nonZero(quotient) : quotient;
    }

    private static IntFacts divideSigned(IntFacts left, IntFacts right, int flags) {
        int width = left.width();
        if (right.isNonNegative() || right.smax() < -1) {
            long low = right.smin() == 0 ? 1 : right.smin();
            long high = right.smax() == 0 ? 1 : right.smax();
            IntFacts quotient =
                    spanning(width, left.smin() / low, left.smin() / high, left.smax() / low, left.smax() / high);
            return exactQuotient(quotient, left, flags);
        }
        if (left.smin() == minSigned(width)) {
            return IntFacts.unknown(width);
        }
        long bound = largestMagnitude(left);
        return IntFacts.ofSigned(width, -bound, bound);
    }

    /** As an unsigned number. */
    private static long largestMagnitude(IntFacts facts) {
        return maxUnsigned(Math.abs(facts.smin()), Math.abs(facts.smax()));
    }

    private static IntFacts remainder(IntFacts left, IntFacts right) {
        long max = minUnsigned(left.umax(), right.umax() - 1);
        return keptLowBits(left, right).and(IntFacts.ofUnsigned(left.width(), 0, max));
    }

    private static IntFacts remainderSigned(IntFacts left, IntFacts right) {
        long bound = Math.max(largestMagnitude(right) - 1, 0);
        long min = Math.max(Math.min(left.smin(), 0), -bound);
        long max = Math.min(Math.max(left.smax(), 0), bound);
        return keptLowBits(left, right).and(IntFacts.ofSigned(left.width(), min, max));
    }

    private static IntFacts keptLowBits(IntFacts dividend, IntFacts divisor) {
        long kept = mask(divisor.trailingZeros());
        return IntFacts.ofBits(dividend.width(), dividend.zeros() & kept, dividend.ones() & kept);
    }

    private static int smallestShift(IntFacts amount) {
        return (int) minUnsigned(amount.umin(), amount.width() - 1);
    }

    private static int largestShift(IntFacts amount) {
        return (int) minUnsigned(amount.umax(), amount.width() - 1);
    }

    private static IntFacts shiftLeft(IntFacts value, IntFacts amount, int flags) {
        int width = value.width();
        int least = smallestShift(amount);
        int most = largestShift(amount);
        long zeros = least == most ? (value.zeros() << least) | mask(least) : mask(value.trailingZeros() + least);
        long ones = least == most ? value.ones() << least : 0;
        int kept = flags | provenFlags(Opcode.SHL, value, amount);
        boolean keepsABit = (kept & (Flags.NUW | Flags.NSW)) != 0 || ((value.ones() << most) & mask(width)) != 0;
        long umin = keepsABit && value.isNonZero() ? 1 : 0;
        long umax = mask(width);
        long smin = minSigned(width);
        long smax = maxSigned(width);
        if ((kept & Flags.NUW) != 0) {
            umin = Bits.saturatingUnsignedMul(value.umin(), 1L << least, width);
            umax = Bits.saturatingUnsignedMul(value.umax(), 1L << most, width);
        }
        if ((kept & Flags.NSW) != 0) {
            smin = saturatingShift(value.smin(), value.smin() < 0 ? most : least, width);
            smax = saturatingShift(value.smax(), value.smax() < 0 ? least : most, width);
        }
        return IntFacts.of(width, zeros, ones, umin, umax, smin, smax);
    }

    private static long saturatingShift(long value, int amount, int width) {
        long shifted = signExtend(value << amount, width);
        if (shifted >> amount == value) {
            return shifted;
        }
        return value < 0 ? minSigned(width) : maxSigned(width);
    }

    private static IntFacts shiftRight(IntFacts value, IntFacts amount, int flags) {
        int width = value.width();
        int least = smallestShift(amount);
        int most = largestShift(amount);
        long zeros = least == most ? value.zeros() >>> least : mask(Math.max(0, value.trailingZeros() - most));
        long ones = least == most ? value.ones() >>> least : 0;
        long min = value.umin() >>> most;
        long max = value.umax() >>> least;
        return exactQuotient(
                IntFacts.of(width, zeros, ones, min, max, minSigned(width), maxSigned(width)), value, flags);
    }

    private static IntFacts shiftRightSigned(IntFacts value, IntFacts amount) {
        int width = value.width();
        int least = smallestShift(amount);
        int most = largestShift(amount);
        long zeros = least == most ? signExtend(value.zeros(), width) >> least : 0;
        long ones = least == most ? signExtend(value.ones(), width) >> least : 0;
        long min = value.smin() >> (value.smin() < 0 ? least : most);
        long max = value.smax() >> (value.smax() < 0 ? most : least);
        return IntFacts.of(width, zeros, ones, 0, mask(width), min, max);
    }

    private static IntFacts and(IntFacts left, IntFacts right) {
        long max = minUnsigned(left.umax(), right.umax());
        return withCommonSignBits(left, right, left.zeros() | right.zeros(), left.ones() & right.ones(), max);
    }

    private static IntFacts xor(IntFacts left, IntFacts right) {
        if (right.ones() == right.mask()) {
            return not(left);
        }
        long zeros = (left.zeros() & right.zeros()) | (left.ones() & right.ones());
        long ones = (left.zeros() & right.ones()) | (left.ones() & right.zeros());
        return withCommonSignBits(left, right, zeros, ones, left.mask());
    }

    private static IntFacts withCommonSignBits(IntFacts left, IntFacts right, long zeros, long ones, long umax) {
        int significant = left.width() - Math.min(left.signBits(), right.signBits()) + 1;
        return IntFacts.of(left.width(), zeros, ones, 0, umax, minSigned(significant), maxSigned(significant));
    }

    private static IntFacts not(IntFacts value) {
        long mask = value.mask();
        return new IntFacts(
                value.width(),
                /* zeros= */ value.ones(),
                /* ones= */ value.zeros(),
                value.umax() ^ mask,
                value.umin() ^ mask,
                ~value.smax(),
                ~value.smin());
    }

    /** For {@code trunc}, {@code zext} and {@code sext}. */
    public static IntFacts cast(Opcode opcode, int flags, IntFacts value, int width) {
        int from = value.width();
        if (opcode == Opcode.SEXT) {
            long zeros = signExtend(value.zeros(), from);
            long ones = signExtend(value.ones(), from);
            long min = value.isNonZero() ? 1 : 0;
            return IntFacts.of(width, zeros, ones, min, mask(width), value.smin(), value.smax());
        }
        if (opcode == Opcode.ZEXT) {
            long max = (flags & Flags.NNEG) != 0 ? minUnsigned(value.umax(), maxSigned(from)) : value.umax();
            return IntFacts.of(width, value.zeros(), value.ones(), value.umin(), max, 0, maxSigned(width));
        }
        boolean unsignedFits = (flags & Flags.NUW) != 0 || value.leadingZeros() >= from - width;
        boolean signedFits = (flags & Flags.NSW) != 0 || value.signBits() > from - width;
        return IntFacts.of(
                width,
                value.zeros(),
                value.ones(),
                unsignedFits ? value.umin() : 0,
                unsignedFits ? value.umax() : mask(width),
                signedFits ? value.smin() : minSigned(width),
                signedFits ? value.smax() : maxSigned(width));
    }

    /** For the intrinsics whose result has the type of their first two operands, or of the only one. */
    public static IntFacts intrinsic(Intrinsic intrinsic, IntFacts left, IntFacts right) {
        int width = left.width();
        return switch (intrinsic) {
            case UMIN -> left.or(right).given(Predicate.ULE, left).given(Predicate.ULE, right);
            case UMAX -> left.or(right).given(Predicate.UGE, left).given(Predicate.UGE, right);
            case SMIN -> left.or(right).given(Predicate.SLE, left).given(Predicate.SLE, right);
            case SMAX -> left.or(right).given(Predicate.SGE, left).given(Predicate.SGE, right);
            case UADD_SAT ->
                IntFacts.ofUnsigned(
                        width,
                        Bits.saturatingUnsignedAdd(left.umin(), right.umin(), width),
                        Bits.saturatingUnsignedAdd(left.umax(), right.umax(), width));
            case USUB_SAT ->
                IntFacts.ofUnsigned(
                        width,
                        Bits.saturatingUnsignedSub(left.umin(), right.umax()),
                        Bits.saturatingUnsignedSub(left.umax(), right.umin()));
            case SADD_SAT ->
                IntFacts.ofSigned(
                        width,
                        Bits.saturatingAdd(left.smin(), right.smin(), width),
                        Bits.saturatingAdd(left.smax(), right.smax(), width));
            case SSUB_SAT ->
                IntFacts.ofSigned(
                        width,
                        Bits.saturatingSub(left.smin(), right.smax(), width),
                        Bits.saturatingSub(left.smax(), right.smin(), width));
            case ABS -> absolute(left, right.isNonZero());
            case CTPOP -> {
                int least = Math.max(Long.bitCount(left.ones()), left.isNonZero() ? 1 : 0);
                yield IntFacts.ofUnsigned(width, least, Long.bitCount(left.possibleOnes()));
            }
            case CTLZ -> zeroCount(left, right, left.leadingZeros(), Bits.leadingZeros(left.umin(), width));
            case CTTZ -> zeroCount(left, right, left.trailingZeros(), Long.numberOfTrailingZeros(left.ones()));
            case BSWAP -> permuted(left, Bits.reverseBytes(left.zeros(), width), Bits.reverseBytes(left.ones(), width));
            case BITREVERSE -> permuted(left, Bits.reverse(left.zeros(), width), Bits.reverse(left.ones(), width));
            default -> IntFacts.unknown(width);
        };
    }

    private static IntFacts absolute(IntFacts value, boolean minimumIsPoison) {
        int width = value.width();
        long min = value.isNegative() ? -value.smax() : Math.max(value.smin(), value.isNonZero() ? 1 : 0);
        long max = minUnsigned(largestMagnitude(value), minimumIsPoison ? maxSigned(width) : mask(width));
        return IntFacts.of(width, mask(value.trailingZeros()), 0, min, max, minSigned(width), maxSigned(width));
    }

    private static IntFacts zeroCount(IntFacts value, IntFacts zeroIsPoison, int least, int most) {
        int limit = value.isNonZero() || zeroIsPoison.isNonZero() ? value.width() - 1 : value.width();
        return IntFacts.ofUnsigned(value.width(), least, Math.min(most, limit));
    }

    private static IntFacts permuted(IntFacts original, long zeros, long ones) {
        IntFacts result = IntFacts.ofBits(original.width(), zeros, ones);
        return original.isNonZero() ? nonZero(result) : result;
    }

    /** For {@code fshl} by a constant from 1 to one less than the width. */
    static IntFacts funnelLeft(IntFacts high, IntFacts low, int amount) {
        int rest = high.width() - amount;
        long zeros = (high.zeros() << amount) | (low.zeros() >>> rest);
        return IntFacts.ofBits(high.width(), zeros, (high.ones() << amount) | (low.ones() >>> rest));
    }
}
