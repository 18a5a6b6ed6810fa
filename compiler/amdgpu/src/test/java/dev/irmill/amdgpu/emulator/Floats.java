package dev.irmill.amdgpu.emulator;

import java.math.BigDecimal;
import java.math.BigInteger;

/** The floating-point formats, and the helper instructions of division. */
final class Floats {
    private static final int DIGITS = 1201;

    /** The first bits of 2 / π, from Machin's formula. */
    private static final BigInteger TWO_OVER_PI = BigInteger.ONE
            .shiftLeft(2 * DIGITS + 64)
            .divide(arctanOfInverse(5)
                    .shiftLeft(3)
                    .subtract(arctanOfInverse(239).shiftLeft(1)));

    private Floats() {}

    private static BigInteger arctanOfInverse(long x) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = BigInteger.ONE.shiftLeft(DIGITS + 64).divide(BigInteger.valueOf(x));
        for (long n = 1; power.signum() != 0; n += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
            power = power.divide(BigInteger.valueOf(-x * x));
        }
        return sum;
    }

    /** What {@code v_trig_preop} gives: 53 bits of 2 / π, from where they matter to a number of this size. */
    static double twoOverPi(long number, int segment) {
        int exponent = (int) (number >> 52 & 0x7ff);
        int shift = 53 * (segment & 31) + Math.max(0, exponent - 1077);
        long bits = TWO_OVER_PI.shiftRight(DIGITS - 53 - shift).longValue() & ((1L << 53) - 1);
        return Math.scalb((double) bits, -53 - shift + (exponent >= 1968 ? 128 : 0));
    }

    static long bits(float value) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(value));
    }

    /** The value of an encoding of type h, f or d. */
    static double decode(long bits, char type) {
        if (type != 'h') {
            return type == 'f' ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        }
        int exponent = (int) (bits >> 10 & 31);
        double fraction = (double) (bits & 1023);
        double magnitude = exponent == 0 ? Math.scalb(fraction, -24) : Math.scalb(fraction + 1024, exponent - 25);
        if (exponent == 31) {
            magnitude = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        }
        return (bits & 0x8000) != 0 ? -magnitude : magnitude;
    }

    static long encode(double value, char type) {
        return switch (type) {
            case 'h' -> toHalf(value);
            case 'f' -> bits((float) value);
            default -> Double.doubleToRawLongBits(value);
        };
    }

    static long toHalf(double value) {
        if (Double.isNaN(value)) {
            return 0x7e00;
        }
        int exponent = Math.max(Math.getExponent(value), -14);
        long steps = (long) Math.rint(Math.scalb(Math.abs(value), 10 - exponent));
        long magnitude = exponent > 15 ? 0x7c00 : ((long) (exponent + 14) << 10) + steps;
        return Double.doubleToRawLongBits(value) < 0 ? magnitude | 0x8000 : magnitude;
    }

    /** A fused multiply-add, rounded once to the type. */
    static double fma(double a, double b, double c, char type) {
        if (type == 'f') {
            return Math.fma((float) a, (float) b, (float) c);
        }
        double sum = Math.fma(a, b, c);
        if (type == 'd' || !Double.isFinite(sum)) {
            return sum;
        }
        int lost = new BigDecimal(a * b).add(new BigDecimal(c)).compareTo(new BigDecimal(sum));
        return lost == 0 ? sum : lost > 0 ? Math.nextUp(sum) : Math.nextDown(sum);
    }

    static boolean isSubnormal(double value, char type) {
        double smallest = type == 'h' ? 0x1p-14 : type == 'f' ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        return value != 0 && Math.abs(value) < smallest;
    }

    /** The single-precision transcendental unit treats subnormal inputs and results as zero. */
    static double flush(double value) {
        return isSubnormal(value, 'f') ? Math.copySign(0, value) : value;
    }

    /** The double-precision reciprocals are good to only about half of the significand. */
    static double estimate(double value) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & -(1L << 24));
    }

    /**
     * Newton steps cannot round the reciprocal of a significand of all ones, so the estimate must. The ISA guides do not
     * say that it does, but OpenCL's conformance tests divide by such numbers, and LLVM's division takes the same steps.
     */
    static double reciprocal(double value) {
        long fraction = (1L << 52) - 1;
        boolean allOnes = (Double.doubleToRawLongBits(value) & fraction) == fraction;
        return allOnes ? 1 / value : estimate(1 / value);
    }

    static boolean inClass(long bits, char type, long mask) {
        double value = decode(bits, type);
        if (Double.isNaN(value)) {
            return (mask >> (bits >> (type == 'h' ? 9 : type == 'f' ? 22 : 51) & 1) & 1) != 0;
        }
        int rank = value == 0 ? 0 : isSubnormal(value, type) ? 1 : Double.isFinite(value) ? 2 : 3;
        return (mask >> (Double.doubleToRawLongBits(value) < 0 ? 5 - rank : 6 + rank) & 1) != 0;
    }

    /** What {@code v_div_scale} gives: its first operand, scaled, and whether the quotient needs scaling back. */
    record Scaled(double value, boolean rescale) {}

    static Scaled divScale(double value, double denominator, double numerator, char type) {
        int step = type == 'f' ? 64 : 128;
        if (numerator == 0 || denominator == 0) {
            return new Scaled(Double.NaN, false);
        }
        int bias = type == 'f' ? 127 : 1023;
        int top = Math.max(0, Math.getExponent(numerator) + bias);
        int bottom = Math.max(0, Math.getExponent(denominator) + bias);
        boolean tinyReciprocal = isSubnormal(1 / denominator, type);
        boolean tinyQuotient = top - bottom < 1 - bias || isSubnormal(numerator / denominator, type);
        if (top - bottom >= (type == 'f' ? 96 : 768)) {
            return new Scaled(value == denominator ? Math.scalb(value, step) : value, true);
        }
        if (isSubnormal(denominator, type)) {
            return new Scaled(Math.scalb(value, step), false);
        }
        if (tinyReciprocal) {
            return new Scaled(!tinyQuotient || value == denominator ? Math.scalb(value, -step) : value, tinyQuotient);
        }
        if (tinyQuotient) {
            return new Scaled(value == numerator ? Math.scalb(value, step) : value, true);
        }
        return new Scaled(top <= (type == 'f' ? 23 : 53) ? Math.scalb(value, step) : value, false);
    }

    static double divFmas(double a, double b, double c, boolean rescale, char type) {
        double plain = fma(a, b, c, type);
        if (!rescale || !Double.isFinite(plain) || plain == 0) {
            return plain;
        }
        double factor = Math.scalb(1.0, (type == 'f' ? 64 : 128) * (Math.abs(c) >= 1 ? 1 : -1));
        BigDecimal sum = new BigDecimal(a).multiply(new BigDecimal(b)).add(new BigDecimal(c));
        String exact = sum.multiply(new BigDecimal(factor)).toString();
        return type == 'f' ? Float.parseFloat(exact) : Double.parseDouble(exact);
    }

    static double divFixup(double quotient, double denominator, double numerator, char type) {
        double exact = decode(encode(numerator / denominator, type), type);
        boolean special = !Double.isFinite(exact) || exact == 0;
        return special ? exact : Math.copySign(quotient, exact);
    }
}
