package dev.irmill.ir.fp;

import static dev.irmill.ir.fp.FloatValue.infinity;
import static dev.irmill.ir.fp.FloatValue.zero;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Predicate;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * IEEE 754's operations in one rounding mode, with the exception flags that they have raised so far.
 *
 * <p>Each operation settles the special values, computes the exact result as a big integer times a power of two, and
 * leaves all the rest to {@link #round}. A quotient or root is computed to two more bits than the format holds, with a
 * last bit that is set if anything remains, which rounds as the exact value does.
 *
 * <p>Where the standard leaves a choice: tininess is detected after rounding, as on x86; a quiet NaN operand passes
 * through; and any other NaN result is the canonical one.
 */
public final class FloatUnit {
    public static final int INVALID = 1;
    public static final int DIVIDE_BY_ZERO = 1 << 1;
    public static final int OVERFLOW = 1 << 2;
    public static final int UNDERFLOW = 1 << 3;
    public static final int INEXACT = 1 << 4;

    /** Scaling by more than this takes any number of any format out of range. */
    private static final int FARTHEST_SCALE = 1 << 16;

    private final Rounding rounding;
    private int raised;

    public FloatUnit(Rounding rounding) {
        this.rounding = rounding;
    }

    public Rounding rounding() {
        return rounding;
    }

    /** The exceptions raised since the unit was made. */
    public int raised() {
        return raised;
    }

    public void raise(int exceptions) {
        raised |= exceptions;
    }

    public FloatValue add(FloatValue left, FloatValue right) {
        if (left.isNaN() || right.isNaN()) {
            return propagate(left, right);
        }
        if (left.isInfinite() || right.isInfinite()) {
            if (left.equals(right.negate())) {
                return invalid(left.format());
            }
            return left.isInfinite() ? left : right;
        }
        return sum(left.isNegative(), left.significand(), left.exponent(), right);
    }

    public FloatValue subtract(FloatValue left, FloatValue right) {
        return add(left, right.isNaN() ? right : right.negate());
    }

    public FloatValue multiply(FloatValue left, FloatValue right) {
        if (left.isNaN() || right.isNaN()) {
            return propagate(left, right);
        }
        boolean negative = left.isNegative() != right.isNegative();
        if (left.isInfinite() || right.isInfinite()) {
            return left.isZero() || right.isZero() ? invalid(left.format()) : infinity(left.format(), negative);
        }
        BigInteger product = left.significand().multiply(right.significand());
        return round(left.format(), negative, product, left.exponent() + right.exponent());
    }

    /** A product and a sum with one rounding. Zero times infinity is invalid even when a quiet NaN is added. */
    public FloatValue fusedMultiplyAdd(FloatValue left, FloatValue right, FloatValue addend) {
        if (!left.is(FloatClass.FINITE) || !right.is(FloatClass.FINITE)) {
            return add(multiply(left, right), addend);
        }
        if (!addend.is(FloatClass.FINITE)) {
            return addend.isNaN() ? propagate(addend, addend) : addend;
        }
        BigInteger product = left.significand().multiply(right.significand());
        return sum(left.isNegative() != right.isNegative(), product, left.exponent() + right.exponent(), addend);
    }

    private FloatValue sum(boolean negative, BigInteger magnitude, int exponent, FloatValue addend) {
        int common = Math.min(exponent, addend.exponent());
        BigInteger first = (negative ? magnitude.negate() : magnitude).shiftLeft(exponent - common);
        BigInteger total = first.add(addend.signedSignificand().shiftLeft(addend.exponent() - common));
        if (total.signum() == 0) {
            return zero(addend.format(), negative == addend.isNegative() ? negative : rounding == Rounding.DOWNWARD);
        }
        return round(addend.format(), total.signum() < 0, total.abs(), common);
    }

    public FloatValue divide(FloatValue left, FloatValue right) {
        FloatFormat format = left.format();
        if (left.isNaN() || right.isNaN()) {
            return propagate(left, right);
        }
        if ((left.isInfinite() && right.isInfinite()) || (left.isZero() && right.isZero())) {
            return invalid(format);
        }
        boolean negative = left.isNegative() != right.isNegative();
        if (left.isInfinite() || right.isZero()) {
            raise(left.isInfinite() ? 0 : DIVIDE_BY_ZERO);
            return infinity(format, negative);
        }
        if (right.isInfinite()) {
            return zero(format, negative);
        }
        return quotient(format, negative, left.significand(), right.significand(), left.exponent() - right.exponent());
    }

    /** The quotient of two magnitudes, times 2 to the exponent. */
    FloatValue quotient(FloatFormat format, boolean negative, BigInteger dividend, BigInteger divisor, int exponent) {
        int shift = Math.max(0, format.precision() + 2 + divisor.bitLength() - dividend.bitLength());
        BigInteger[] parts = dividend.shiftLeft(shift).divideAndRemainder(divisor);
        return round(format, negative, withSticky(parts), exponent - shift - 1);
    }

    private static BigInteger withSticky(BigInteger[] resultAndRest) {
        BigInteger shifted = resultAndRest[0].shiftLeft(1);
        return resultAndRest[1].signum() == 0 ? shifted : shifted.setBit(0);
    }

    /** C's {@code fmod}: exact, and with the dividend's sign. */
    public FloatValue remainder(FloatValue left, FloatValue right) {
        if (left.isNaN() || right.isNaN()) {
            return propagate(left, right);
        }
        if (left.isInfinite() || right.isZero()) {
            return invalid(left.format());
        }
        if (right.isInfinite()) {
            return left;
        }
        int common = Math.min(left.exponent(), right.exponent());
        BigInteger dividend = left.significand().shiftLeft(left.exponent() - common);
        BigInteger divisor = right.significand().shiftLeft(right.exponent() - common);
        return round(left.format(), left.isNegative(), dividend.remainder(divisor), common);
    }

    public FloatValue squareRoot(FloatValue value) {
        if (value.is(FloatClass.BELOW_ZERO)) {
            return invalid(value.format());
        }
        if (value.is(FloatClass.NAN | FloatClass.ZERO | FloatClass.INFINITY)) {
            return canonicalize(value);
        }
        int shift = 2 * (value.format().precision() + 2) + (value.exponent() & 1);
        BigInteger[] parts = value.significand().shiftLeft(shift).sqrtAndRemainder();
        return round(value.format(), false, withSticky(parts), (value.exponent() - shift) / 2 - 1);
    }

    /** The value times 2 to a power: C's {@code ldexp}. */
    public FloatValue scale(FloatValue value, long power) {
        if (!value.is(FloatClass.FINITE)) {
            return canonicalize(value);
        }
        int clamped = (int) Math.max(-FARTHEST_SCALE, Math.min(FARTHEST_SCALE, power));
        return round(value.format(), value.isNegative(), value.significand(), value.exponent() + clamped);
    }

    /** The value itself, but quiet if it is a NaN. */
    public FloatValue canonicalize(FloatValue value) {
        return value.isNaN() ? propagate(value, value) : value;
    }

    public FloatValue convert(FloatValue value, FloatFormat format) {
        if (value.is(FloatClass.SIGNALING_NAN)) {
            return invalid(format);
        }
        if (value.isNaN()) {
            BigInteger payload = value.significand()
                    .shiftLeft(format.precision() - value.format().precision());
            return FloatValue.encode(format, value.isNegative(), FloatValue.topExponent(format), payload);
        }
        if (value.isInfinite()) {
            return infinity(format, value.isNegative());
        }
        return round(format, value.isNegative(), value.significand(), value.exponent());
    }

    public FloatValue fromInteger(BigInteger value, FloatFormat format) {
        return round(format, value.signum() < 0, value.abs(), 0);
    }

    /** Rounds to an integer of this width. One that does not fit is invalid, and gives null. */
    public @Nullable BigInteger toInteger(FloatValue value, int width, boolean signed, Rounding how) {
        if (value.is(FloatClass.FINITE)) {
            BigInteger magnitude = how.shiftRight(value.significand(), -value.exponent(), value.isNegative());
            BigInteger result = value.isNegative() ? magnitude.negate() : magnitude;
            if (signed ? result.bitLength() < width : result.signum() >= 0 && result.bitLength() <= width) {
                raise(value.isInteger() ? 0 : INEXACT);
                return result;
            }
        }
        raise(INVALID);
        return null;
    }

    /** Rounds to a whole number of the same format, without raising inexact. */
    public FloatValue roundToIntegral(FloatValue value, Rounding how) {
        if (!value.is(FloatClass.FINITE) || value.isInteger()) {
            return canonicalize(value);
        }
        BigInteger magnitude = how.shiftRight(value.significand(), -value.exponent(), value.isNegative());
        return round(value.format(), value.isNegative(), magnitude, 0);
    }

    /** C's {@code rint}: rounds to a whole number in this unit's mode, and raises inexact if that changes it. */
    public FloatValue roundToIntegralExact(FloatValue value) {
        raise(value.is(FloatClass.FINITE) && !value.isInteger() ? INEXACT : 0);
        return roundToIntegral(value, rounding);
    }

    /** The outcome of a compare. A signalling compare finds any NaN invalid, a quiet one only a signalling NaN. */
    public int compare(FloatValue left, FloatValue right, boolean signaling) {
        int offending = signaling ? FloatClass.NAN : FloatClass.SIGNALING_NAN;
        raise(left.is(offending) || right.is(offending) ? INVALID : 0);
        return left.compareWith(right);
    }

    /**
     * The smaller or larger operand, with -0 below +0.
     *
     * @param ignored the classes of NaN that lose against a number
     */
    public FloatValue extremum(FloatValue left, FloatValue right, boolean larger, int ignored) {
        int outcome = compare(left, right, false);
        if (outcome == Predicate.UNORDERED) {
            FloatValue number = left.isNaN() ? right : left;
            FloatValue other = left.isNaN() ? left : right;
            return !number.isNaN() && other.is(ignored) ? number : propagate(left, right);
        }
        boolean leftIsLess = outcome == Predicate.EQUAL ? left.isNegative() : outcome == Predicate.LESS;
        return leftIsLess == larger ? right : left;
    }

    private FloatValue propagate(FloatValue left, FloatValue right) {
        if (left.is(FloatClass.SIGNALING_NAN) || right.is(FloatClass.SIGNALING_NAN)) {
            return invalid(left.format());
        }
        return left.isNaN() ? left : right;
    }

    private FloatValue invalid(FloatFormat format) {
        raise(INVALID);
        return FloatValue.nan(format);
    }

    /** The number {@code magnitude * 2^exponent} in a format. */
    private FloatValue round(FloatFormat format, boolean negative, BigInteger magnitude, int exponent) {
        if (magnitude.signum() == 0) {
            return zero(format, negative);
        }
        int precision = format.precision();
        int maxExponent = FloatValue.maxExponent(format);
        int minExponent = 1 - maxExponent;
        int surplus = magnitude.bitLength() - precision;
        int leading = exponent + magnitude.bitLength() - 1;
        int dropped = surplus + Math.max(0, minExponent - leading);
        if (magnitude.getLowestSetBit() < dropped) {
            boolean carries = rounding.shiftRight(magnitude, surplus, negative).bitLength() > precision;
            boolean tiny = leading + (carries ? 1 : 0) < minExponent;
            raise(tiny ? UNDERFLOW | INEXACT : INEXACT);
        }
        BigInteger digits = rounding.shiftRight(magnitude, dropped, negative);
        int resultExponent = Math.max(leading, minExponent);
        if (digits.bitLength() > precision) {
            digits = digits.shiftRight(1);
            resultExponent++;
        }
        if (resultExponent > maxExponent) {
            raise(OVERFLOW | INEXACT);
            return rounding.overflowsToInfinity(negative)
                    ? infinity(format, negative)
                    : FloatValue.largest(format, negative);
        }
        int biased = digits.bitLength() < precision ? 0 : resultExponent + maxExponent;
        return FloatValue.encode(format, negative, biased, digits);
    }
}
