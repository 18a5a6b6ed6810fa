package dev.irmill.ir.fp;

import dev.irmill.ir.FloatFormat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * The elementary functions, rounded to nearest.
 *
 * <p>{@link StrictMath} settles the special values and gives a first estimate. It may be off by one in the last place,
 * as for {@code exp(1)}, where a folded call would then differ from the same call at run time. So ordinary results are
 * computed again to 60 digits, by series and Newton's method, and rounded once.
 */
public final class ElementaryFunctions {
    private static final MathContext DIGITS = new MathContext(60);
    private static final BigDecimal TWO = BigDecimal.valueOf(2);
    private static final BigDecimal TWO_PI =
            new BigDecimal("6.283185307179586476925286766559005768394338798750211641949889184615632812572418");

    /** Beyond 2 to this power, or below its inverse, cancellation would leave too few of the digits. */
    private static final int WIDEST_EXPONENT = 40;

    /** Each halving of the argument shortens the series of {@code exp}. */
    private static final int HALVINGS = 16;

    private ElementaryFunctions() {}

    /** The result to within one unit in a double's last place. A function of one operand ignores the second. */
    public static double estimate(FloatOperation function, double x, double y) {
        return switch (function) {
            case SIN -> StrictMath.sin(x);
            case COS -> StrictMath.cos(x);
            case TAN -> StrictMath.tan(x);
            case ASIN -> StrictMath.asin(x);
            case ACOS -> StrictMath.acos(x);
            case ATAN -> StrictMath.atan(x);
            case ATAN2 -> StrictMath.atan2(x, y);
            case SINH -> StrictMath.sinh(x);
            case COSH -> StrictMath.cosh(x);
            case TANH -> StrictMath.tanh(x);
            case EXP -> StrictMath.exp(x);
            case EXP2 -> StrictMath.pow(2, x);
            case EXP10 -> StrictMath.pow(10, x);
            case LOG -> StrictMath.log(x);
            case LOG2 -> StrictMath.log(x) / StrictMath.log(2);
            case LOG10 -> StrictMath.log10(x);
            case LOG1P -> StrictMath.log1p(x);
            case CBRT -> StrictMath.cbrt(x);
            // C, unlike Java, takes 1 to any power, and -1 to an infinite one, as 1.
            case POW, POWI -> x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y);
            default -> throw new IllegalArgumentException(function + " is no elementary function");
        };
    }

    /** The result in the format of {@code x}; null if the operands are too extreme to be sure of it. */
    public static @Nullable FloatValue evaluate(FloatOperation function, FloatValue x, FloatValue y) {
        FloatFormat format = x.format();
        if (isExtreme(x) || isExtreme(y) || x.is(FloatClass.SIGNALING_NAN) || y.is(FloatClass.SIGNALING_NAN)) {
            return null;
        }
        double estimate = estimate(function, x.toDouble(), y.toDouble());
        boolean specialOperand = !x.is(FloatClass.NORMAL) || !y.is(FloatClass.NORMAL);
        if (specialOperand || estimate == 0 || !Double.isFinite(estimate)) {
            boolean sure = specialOperand && (Double.isNaN(estimate) || estimate == Math.rint(estimate));
            return format.bits() <= Long.SIZE || sure ? FloatValue.of(format, estimate) : null;
        }
        BigDecimal result = precise(function, decimal(x), decimal(y));
        BigDecimal plain = result.setScale(Math.max(0, result.scale()));
        BigInteger denominator = BigInteger.TEN.pow(plain.scale());
        return new FloatUnit(Rounding.NEAREST_EVEN)
                .quotient(format, plain.signum() < 0, plain.unscaledValue().abs(), denominator, 0);
    }

    /** Also true of a value that no double holds, since the estimate decides whether it lies in the domain. */
    private static boolean isExtreme(FloatValue value) {
        if (!value.is(FloatClass.NORMAL)) {
            return value.is(FloatClass.SUBNORMAL);
        }
        return Math.abs(value.leadingExponent()) > WIDEST_EXPONENT || !value.isExactly(value.toDouble());
    }

    private static BigDecimal decimal(FloatValue value) {
        BigDecimal digits = new BigDecimal(value.signedSignificand());
        BigDecimal scale = TWO.pow(Math.abs(value.exponent()));
        return value.exponent() < 0 ? digits.divide(scale) : digits.multiply(scale);
    }

    private static BigDecimal precise(FloatOperation function, BigDecimal x, BigDecimal y) {
        return switch (function) {
            case SIN -> sin(x);
            case COS -> cos(x);
            case TAN -> sin(x).divide(cos(x), DIGITS);
            case ASIN -> angle(x, otherLeg(x));
            case ACOS -> angle(otherLeg(x), x);
            case ATAN -> angle(x, BigDecimal.ONE);
            case ATAN2 -> angle(x, y);
            case SINH -> exp(x).subtract(exp(x.negate()), DIGITS).divide(TWO, DIGITS);
            case COSH -> exp(x).add(exp(x.negate()), DIGITS).divide(TWO, DIGITS);
            case TANH -> tanh(x);
            case EXP -> exp(x);
            case EXP2 -> power(TWO, x);
            case EXP10 -> power(BigDecimal.TEN, x);
            case LOG -> log(x);
            case LOG2 -> log(x).divide(log(TWO), DIGITS);
            case LOG10 -> log(x).divide(log(BigDecimal.TEN), DIGITS);
            case LOG1P -> log(x.add(BigDecimal.ONE));
            case CBRT ->
                power(x.abs(), BigDecimal.ONE.divide(BigDecimal.valueOf(3), DIGITS))
                        .multiply(BigDecimal.valueOf(x.signum()));
            default -> power(x, y);
        };
    }

    /** The sum of {@code first * factor^k * n! / (n + k * step)!} over all k. */
    private static BigDecimal series(BigDecimal first, BigDecimal factor, int n, int step) {
        BigDecimal sum = first;
        BigDecimal term = first;
        BigDecimal previous = BigDecimal.ZERO;
        for (int k = n + step; sum.compareTo(previous) != 0; k += step) {
            term = term.multiply(factor).divide(BigDecimal.valueOf(step == 1 ? k : k * (k - 1L)), DIGITS);
            previous = sum;
            sum = sum.add(term, DIGITS);
        }
        return sum;
    }

    private static BigDecimal exp(BigDecimal x) {
        BigDecimal small = x.divide(TWO.pow(HALVINGS), DIGITS);
        return series(BigDecimal.ONE, small, 0, 1).pow(1 << HALVINGS, DIGITS);
    }

    private static BigDecimal sin(BigDecimal x) {
        BigDecimal reduced = x.remainder(TWO_PI).round(DIGITS);
        return series(reduced, reduced.multiply(reduced, DIGITS).negate(), 1, 2);
    }

    private static BigDecimal cos(BigDecimal x) {
        BigDecimal reduced = x.remainder(TWO_PI).round(DIGITS);
        return series(BigDecimal.ONE, reduced.multiply(reduced, DIGITS).negate(), 0, 2);
    }

    private static BigDecimal tanh(BigDecimal x) {
        BigDecimal saturated = BigDecimal.valueOf(100);
        BigDecimal grown = exp(x.min(saturated).max(saturated.negate()).multiply(TWO));
        return grown.subtract(BigDecimal.ONE).divide(grown.add(BigDecimal.ONE), DIGITS);
    }

    /** Two steps from the estimate, each of which triples the number of right digits. */
    private static BigDecimal log(BigDecimal x) {
        BigDecimal result = BigDecimal.valueOf(StrictMath.log(x.doubleValue()));
        for (int step = 0; step < 2; step++) {
            BigDecimal back = exp(result);
            result = result.add(x.subtract(back).multiply(TWO).divide(x.add(back), DIGITS), DIGITS);
        }
        return result;
    }

    /** The angle of the point (x, y). Each step adds the tangent of the angle that is still missing. */
    private static BigDecimal angle(BigDecimal y, BigDecimal x) {
        BigDecimal result = BigDecimal.valueOf(StrictMath.atan2(y.doubleValue(), x.doubleValue()));
        for (int step = 0; step < 2; step++) {
            BigDecimal sine = sin(result);
            BigDecimal cosine = cos(result);
            BigDecimal across = y.multiply(cosine).subtract(x.multiply(sine));
            result = result.add(across.divide(x.multiply(cosine).add(y.multiply(sine)), DIGITS), DIGITS);
        }
        return result;
    }

    private static BigDecimal otherLeg(BigDecimal x) {
        return BigDecimal.ONE.subtract(x.multiply(x)).max(BigDecimal.ZERO).sqrt(DIGITS);
    }

    /** A small whole power is exact, since it may lie just halfway between two results. */
    private static BigDecimal power(BigDecimal base, BigDecimal exponent) {
        BigInteger whole = exponent.toBigInteger();
        if (whole.signum() > 0 && whole.bitLength() < Byte.SIZE && exponent.compareTo(new BigDecimal(whole)) == 0) {
            return base.pow(whole.intValue());
        }
        BigDecimal magnitude = exp(log(base.abs()).multiply(exponent, DIGITS));
        return base.signum() < 0 && whole.testBit(0) ? magnitude.negate() : magnitude;
    }
}
