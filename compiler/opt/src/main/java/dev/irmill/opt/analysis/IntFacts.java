package dev.irmill.opt.analysis;

import dev.irmill.ir.Predicate;

/**
 * What is known about an integer of at most 64 bits: bits that are clear or set, and an unsigned and a signed interval.
 *
 * <p>The three views sharpen one another whenever facts are made, so one analysis answers the questions of four: known
 * bits, ranges, sign bits and non-zero. {@code urem x, 10} has an interval and so leading zeros; {@code or x, 1} has a
 * set bit and so is not zero.
 */
public record IntFacts(int width, long zeros, long ones, long umin, long umax, long smin, long smax) {
    private static final IntFacts[] UNKNOWN = new IntFacts[Long.SIZE + 1];

    static {
        for (int width = 1; width <= Long.SIZE; width++) {
            UNKNOWN[width] =
                    new IntFacts(width, 0, 0, 0, Bits.mask(width), Bits.minSigned(width), Bits.maxSigned(width));
        }
    }

    public static IntFacts unknown(int width) {
        return UNKNOWN[width];
    }

    public static IntFacts constant(int width, long value) {
        long bits = value & Bits.mask(width);
        long signed = Bits.signExtend(value, width);
        return new IntFacts(width, ~value & Bits.mask(width), bits, bits, bits, signed, signed);
    }

    public static IntFacts ofBits(int width, long zeros, long ones) {
        return of(width, zeros, ones, 0, Bits.mask(width), Bits.minSigned(width), Bits.maxSigned(width));
    }

    public static IntFacts ofUnsigned(int width, long min, long max) {
        return of(width, 0, 0, min, max, Bits.minSigned(width), Bits.maxSigned(width));
    }

    public static IntFacts ofSigned(int width, long min, long max) {
        return of(width, 0, 0, 0, Bits.mask(width), min, max);
    }

    /** All of these facts at once, sharpened. Facts that contradict each other describe poison, and give nothing. */
    public static IntFacts of(int width, long zeros, long ones, long umin, long umax, long smin, long smax) {
        long mask = Bits.mask(width);
        long sign = Bits.signBit(width);
        long clear = zeros & mask;
        long set = ones & mask;
        long possible = ~clear & mask;
        long low = Bits.maxUnsigned(umin, set);
        long high = Bits.minUnsigned(umax, possible);
        long signedLow = Math.max(smin, Bits.signExtend(set | (possible & sign), width));
        long signedHigh = Math.min(smax, Bits.signExtend(possible & ~(sign & ~set), width));

        // Within one half of the number circle, the two orders agree.
        long positiveLow = Bits.maxUnsigned(low, Math.max(signedLow, 0));
        long positiveHigh = Bits.minUnsigned(high, Math.max(signedHigh, 0));
        long negativeLow = Bits.maxUnsigned(low, Math.min(signedLow, -1) & mask);
        long negativeHigh = Bits.minUnsigned(high, Math.min(signedHigh, -1) & mask);
        boolean positive = signedHigh >= 0 && !Bits.below(positiveHigh, positiveLow);
        boolean negative = signedLow < 0 && !Bits.below(negativeHigh, negativeLow);
        low = positive ? positiveLow : negativeLow;
        high = negative ? negativeHigh : positiveHigh;
        signedLow = Bits.signExtend(negative ? negativeLow : positiveLow, width);
        signedHigh = Bits.signExtend(positive ? positiveHigh : negativeHigh, width);

        long commonPrefix = ~Bits.fillDown(low ^ high) & mask;
        clear |= ~low & commonPrefix;
        set |= low & commonPrefix;
        boolean contradictory = (clear & set) != 0 || !(positive || negative);
        boolean nothing = (clear | set | low) == 0 && high == mask && signedHigh - signedLow == mask;
        if (contradictory || nothing) {
            return UNKNOWN[width];
        }
        return (clear | set) == mask
                ? constant(width, set)
                : new IntFacts(width, clear, set, low, high, signedLow, signedHigh);
    }

    public long mask() {
        return Bits.mask(width);
    }

    /** The bits that may be set. */
    public long possibleOnes() {
        return ~zeros & mask();
    }

    public boolean isUnknown() {
        return (zeros | ones | umin) == 0 && umax == mask() && smax - smin == umax;
    }

    /** Whether there is only one value, which is {@link #ones()}. */
    public boolean isConstant() {
        return umin == umax;
    }

    public boolean isNonZero() {
        return umin != 0;
    }

    public boolean isNonNegative() {
        return smin >= 0;
    }

    public boolean isNegative() {
        return smax < 0;
    }

    public int trailingZeros() {
        return Long.numberOfTrailingZeros(~zeros);
    }

    public int leadingZeros() {
        return Bits.leadingZeros(umax, width);
    }

    /** How many of the top bits are sure to equal the sign bit, which counts too. */
    public int signBits() {
        return Bits.leadingZeros((smin ^ (smin >> 63)) | (smax ^ (smax >> 63)), width);
    }

    /** Whether the value may be this one. */
    public boolean admits(long value) {
        long bits = value & mask();
        long signed = Bits.signExtend(value, width);
        boolean bitsAgree = (bits & zeros) == 0 && (~bits & ones) == 0;
        return bitsAgree && !Bits.below(bits, umin) && !Bits.below(umax, bits) && signed >= smin && signed <= smax;
    }

    /** The facts of a value of which both these and the others hold. */
    public IntFacts and(IntFacts other) {
        if (isUnknown() || other.isUnknown()) {
            return isUnknown() ? other : this;
        }
        return of(
                width,
                zeros | other.zeros,
                ones | other.ones,
                Bits.maxUnsigned(umin, other.umin),
                Bits.minUnsigned(umax, other.umax),
                Math.max(smin, other.smin),
                Math.min(smax, other.smax));
    }

    /** The facts of a value of which either these or the others hold. */
    public IntFacts or(IntFacts other) {
        if (isUnknown() || other.isUnknown()) {
            return UNKNOWN[width];
        }
        return of(
                width,
                zeros & other.zeros,
                ones & other.ones,
                Bits.minUnsigned(umin, other.umin),
                Bits.maxUnsigned(umax, other.umax),
                Math.min(smin, other.smin),
                Math.max(smax, other.smax));
    }

    /** These facts, given that the value stands in this relation to another. */
    public IntFacts given(Predicate predicate, IntFacts other) {
        long min = Bits.minSigned(width);
        long max = Bits.maxSigned(width);
        return switch (predicate) {
            case EQ -> and(other);
            case NE -> other.isConstant() ? without(other) : this;
            case ULT -> and(ofUnsigned(width, 0, other.umax - 1));
            case ULE -> and(ofUnsigned(width, 0, other.umax));
            case UGT -> and(ofUnsigned(width, other.umin + 1, mask()));
            case UGE -> and(ofUnsigned(width, other.umin, mask()));
            case SLT -> and(ofSigned(width, min, other.smax - 1));
            case SLE -> and(ofSigned(width, min, other.smax));
            case SGT -> and(ofSigned(width, other.smin + 1, max));
            case SGE -> and(ofSigned(width, other.smin, max));
            default -> this;
        };
    }

    private IntFacts without(IntFacts constant) {
        return of(
                width,
                zeros,
                ones,
                umin == constant.umin ? umin + 1 : umin,
                umax == constant.umin ? umax - 1 : umax,
                smin == constant.smin ? smin + 1 : smin,
                smax == constant.smin ? smax - 1 : smax);
    }

    /** The {@link Predicate#outcomes() outcomes} that comparing this value with another can have. */
    public int outcomes(IntFacts other, boolean signed) {
        boolean less = signed ? smin < other.smax : Bits.below(umin, other.umax);
        boolean greater = signed ? smax > other.smin : Bits.below(other.umin, umax);
        boolean apart = ((zeros & other.ones) | (ones & other.zeros)) != 0
                || smax < other.smin
                || other.smax < smin
                || Bits.below(umax, other.umin)
                || Bits.below(other.umax, umin);
        return (less ? Predicate.LESS : 0) | (greater ? Predicate.GREATER : 0) | (apart ? 0 : Predicate.EQUAL);
    }
}
