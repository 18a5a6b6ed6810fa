package dev.irmill.ir.fp;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.Constants;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A floating-point datum, held as its encoding. Two are equal when their bits are.
 *
 * <p>A finite one is {@code significand() * 2^exponent()}. The x87 encodings whose integer bit contradicts the exponent
 * count as signalling NaNs, since the processor treats them so.
 *
 * @param low the low 64 bits, zero-extended
 * @param high the bits above those
 */
public record FloatValue(FloatFormat format, long low, long high) {
    private static final int FP128_HIGH_FRACTION_BITS = 48;

    /** Whether values of this type, or of its lanes, can be evaluated. */
    public static boolean supports(Type type) {
        return type.scalar() instanceof FloatType real && real.format() != FloatFormat.PPC_FP128;
    }

    public static FloatFormat formatOf(Type type) {
        return ((FloatType) type.scalar()).format();
    }

    /** The value of a scalar constant or of a splat; null for any other value. */
    public static @Nullable FloatValue of(@Nullable Value value) {
        if (value instanceof Constant constant
                && constant.splatValue() instanceof ConstantFloat real
                && real.format() != FloatFormat.PPC_FP128) {
            return new FloatValue(real.format(), real.lowBits(), real.highBits());
        }
        return null;
    }

    /** The nearest value of the format. */
    public static FloatValue of(FloatFormat format, double value) {
        if (format == FloatFormat.FLOAT) {
            return new FloatValue(format, Integer.toUnsignedLong(Float.floatToIntBits((float) value)), 0);
        }
        FloatValue exact = new FloatValue(FloatFormat.DOUBLE, Double.doubleToLongBits(value), 0);
        return format == FloatFormat.DOUBLE ? exact : new FloatUnit(Rounding.NEAREST_EVEN).convert(exact, format);
    }

    public static FloatValue fromBits(FloatFormat format, BigInteger bits) {
        return new FloatValue(
                format, bits.longValue(), bits.shiftRight(Long.SIZE).longValue());
    }

    public static FloatValue zero(FloatFormat format, boolean negative) {
        return new FloatValue(format, 0, 0).withSign(negative);
    }

    public static FloatValue infinity(FloatFormat format, boolean negative) {
        return encode(format, negative, topExponent(format), BigInteger.ONE.shiftLeft(format.precision() - 1));
    }

    /** The canonical NaN: positive and quiet, with no payload. */
    public static FloatValue nan(FloatFormat format) {
        return encode(format, false, topExponent(format), BigInteger.valueOf(3).shiftLeft(format.precision() - 2));
    }

    public static FloatValue largest(FloatFormat format, boolean negative) {
        BigInteger ones = BigInteger.ONE.shiftLeft(format.precision()).subtract(BigInteger.ONE);
        return encode(format, negative, topExponent(format) - 1, ones);
    }

    public static FloatValue smallestNormal(FloatFormat format) {
        return encode(format, false, 1, BigInteger.ONE.shiftLeft(format.precision() - 1));
    }

    /** Puts the fields together. The significand includes the integer bit, which only x86_fp80 stores. */
    static FloatValue encode(FloatFormat format, boolean negative, int biasedExponent, BigInteger significand) {
        boolean explicit = format == FloatFormat.X86_FP80;
        int stored = explicit ? format.precision() : format.precision() - 1;
        BigInteger fraction = explicit ? significand : significand.clearBit(stored);
        return fromBits(
                        format,
                        BigInteger.valueOf(biasedExponent).shiftLeft(stored).or(fraction))
                .withSign(negative);
    }

    /** The exponent of the largest finite numbers, which is also the bias. */
    public static int maxExponent(FloatFormat format) {
        return (1 << (format.exponentBits() - 1)) - 1;
    }

    static int topExponent(FloatFormat format) {
        return (1 << format.exponentBits()) - 1;
    }

    /** The constant of this type, a splat if it is a vector. */
    public Constant toConstant(Type type) {
        return Constants.splat(type, ((FloatType) type.scalar()).fromBits(low, high));
    }

    /** The encoding, unsigned. */
    public BigInteger bits() {
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
        return new BigInteger(1, bytes.putLong(high).putLong(low).array());
    }

    /** The nearest double; exact for formats of up to 64 bits. */
    public double toDouble() {
        return switch (format) {
            case DOUBLE -> Double.longBitsToDouble(low);
            case FLOAT -> Float.intBitsToFloat((int) low);
            default ->
                new FloatUnit(Rounding.NEAREST_EVEN)
                        .convert(this, FloatFormat.DOUBLE)
                        .toDouble();
        };
    }

    /** Whether this is exactly that number, with the same sign if it is zero. */
    public boolean isExactly(double number) {
        return Double.compare(toDouble(), number) == 0 && (format.bits() <= Long.SIZE || equals(of(format, number)));
    }

    /** Whether the sign bit is set. */
    public boolean isNegative() {
        return ((format.bits() > Long.SIZE ? high : low) & signBit()) != 0;
    }

    /** The sign's bit within its word: a shift takes its distance modulo 64. */
    private long signBit() {
        return 1L << (format.bits() - 1);
    }

    public FloatValue negate() {
        return format.bits() > Long.SIZE
                ? new FloatValue(format, low, high ^ signBit())
                : new FloatValue(format, low ^ signBit(), 0);
    }

    public FloatValue withSign(boolean negative) {
        return isNegative() == negative ? this : negate();
    }

    private int biasedExponent() {
        long field = switch (format) {
            case X86_FP80 -> high;
            case FP128 -> high >>> FP128_HIGH_FRACTION_BITS;
            default -> low >>> (format.precision() - 1);
        };
        return (int) field & topExponent(format);
    }

    /** The fraction with its first bit at the top. Bits beyond the first 63 are or-ed into the last. */
    private long alignedFraction() {
        if (format == FloatFormat.FP128) {
            return (high << (Long.SIZE - FP128_HIGH_FRACTION_BITS)) | (low != 0 ? 1 : 0);
        }
        return low << (Long.SIZE + 1 - format.precision());
    }

    /** The one bit of {@link FloatClass} that holds this value. */
    public int classify() {
        int biased = biasedExponent();
        long fraction = alignedFraction();
        boolean integerBit = format == FloatFormat.X86_FP80 ? low < 0 : biased != 0;
        if (biased != 0 && !integerBit) {
            return FloatClass.SIGNALING_NAN;
        }
        if (biased == topExponent(format) && fraction != 0) {
            return fraction < 0 ? FloatClass.QUIET_NAN : FloatClass.SIGNALING_NAN;
        }
        int magnitude;
        if (biased == topExponent(format)) {
            magnitude = FloatClass.INFINITY;
        } else if (integerBit) {
            magnitude = FloatClass.NORMAL;
        } else {
            magnitude = fraction == 0 ? FloatClass.ZERO : FloatClass.SUBNORMAL;
        }
        return magnitude & (isNegative() ? FloatClass.NEGATIVE : FloatClass.POSITIVE);
    }

    /** Whether the value is in any of these classes. */
    public boolean is(int classes) {
        return (classify() & classes) != 0;
    }

    public boolean isNaN() {
        return is(FloatClass.NAN);
    }

    public boolean isInfinite() {
        return is(FloatClass.INFINITY);
    }

    public boolean isZero() {
        return is(FloatClass.ZERO);
    }

    /** The magnitude's digits as an integer. */
    public BigInteger significand() {
        int stored = format == FloatFormat.X86_FP80 ? format.precision() : format.precision() - 1;
        BigInteger digits = bits().and(BigInteger.ONE.shiftLeft(stored).subtract(BigInteger.ONE));
        return format != FloatFormat.X86_FP80 && biasedExponent() != 0 ? digits.setBit(stored) : digits;
    }

    BigInteger signedSignificand() {
        return isNegative() ? significand().negate() : significand();
    }

    /** The weight of the significand's last bit. */
    public int exponent() {
        return Math.max(1, biasedExponent()) - maxExponent(format) - (format.precision() - 1);
    }

    /** The weight of the first set bit of a finite value that is not zero: C's {@code ilogb}. */
    public int leadingExponent() {
        return exponent() + significand().bitLength() - 1;
    }

    /** Whether this is a finite whole number. */
    public boolean isInteger() {
        return isZero() || (is(FloatClass.FINITE) && significand().getLowestSetBit() + exponent() >= 0);
    }

    /** The outcome of a compare: {@link Predicate#LESS}, {@link Predicate#UNORDERED} and so on. */
    public int compareWith(FloatValue other) {
        if (isNaN() || other.isNaN()) {
            return Predicate.UNORDERED;
        }
        if (equals(other) || (isZero() && other.isZero())) {
            return Predicate.EQUAL;
        }
        if (isNegative() != other.isNegative()) {
            return isNegative() ? Predicate.LESS : Predicate.GREATER;
        }
        int order = high != other.high ? Long.compareUnsigned(high, other.high) : Long.compareUnsigned(low, other.low);
        return (order < 0) != isNegative() ? Predicate.LESS : Predicate.GREATER;
    }
}
