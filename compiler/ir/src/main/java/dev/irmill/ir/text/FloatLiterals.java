package dev.irmill.ir.text;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HexFormat;
import java.util.Locale;

/**
 * Floating-point constants as text. A {@code float} or narrower is written as the {@code double} of the same value, in
 * decimal or as sixteen hex digits; the other formats have a letter after {@code 0x}.
 */
final class FloatLiterals {
    private static final int DOUBLE_FRACTION = 52;
    private static final int DOUBLE_TOP_EXPONENT = 0x7FF;
    private static final int DIGITS_OF_LONG = 16;
    private static final MathContext SIX_DIGITS = new MathContext(6);
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private FloatLiterals() {}

    static ConstantFloat parse(String text, FloatType type) {
        try {
            if (!text.startsWith("0x")) {
                if (!Character.isDigit(text.charAt(text.length() - 1)) && !text.endsWith(".")) {
                    throw new NumberFormatException();
                }
                return narrow(Double.doubleToRawLongBits(Double.parseDouble(text)), type, text);
            }
            if (HexFormat.isHexDigit(text.charAt(2))) {
                return narrow(Long.parseUnsignedLong(text.substring(2), 16), type, text);
            }
            if (text.charAt(2) != letterOf(type.format())) {
                throw doesNotFit(text, type);
            }
            return fromDigits(text.substring(3), type);
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            throw CompileException.invalid("malformed floating-point number");
        }
    }

    private static ConstantFloat fromDigits(String digits, FloatType type) {
        if (type.scalarBits() == Short.SIZE) {
            return type.fromBits(Long.parseUnsignedLong(digits, 16), 0);
        }
        if (type.format() == FloatFormat.X86_FP80) {
            int split = Math.min(4, digits.length());
            long exponent = HexFormat.fromHexDigitsToLong(digits, 0, split);
            return type.fromBits(HexFormat.fromHexDigitsToLong(digits, split, digits.length()), exponent);
        }
        int split = digits.length() < DIGITS_OF_LONG ? 0 : DIGITS_OF_LONG;
        long low = HexFormat.fromHexDigitsToLong(digits, 0, split);
        return type.fromBits(low, HexFormat.fromHexDigitsToLong(digits, split, digits.length()));
    }

    /** The constant with exactly this double's value, or its NaN's payload. */
    private static ConstantFloat narrow(long bits, FloatType type, String text) {
        FloatFormat format = type.format();
        if (format == FloatFormat.DOUBLE) {
            return type.fromBits(bits, 0);
        }
        if (format.bits() > Long.SIZE) {
            throw doesNotFit(text, type);
        }
        int fractionBits = format.precision() - 1;
        int topExponent = (1 << format.exponentBits()) - 1;
        long sign = (bits >>> (Long.SIZE - 1)) << (format.bits() - 1);
        if (bits << 1 == 0) {
            return type.fromBits(sign, 0);
        }
        int wideExponent = (int) (bits >>> DOUBLE_FRACTION) & DOUBLE_TOP_EXPONENT;
        long fraction = bits & ((1L << DOUBLE_FRACTION) - 1);
        int exponent = wideExponent - DOUBLE_TOP_EXPONENT / 2 + topExponent / 2;
        int dropped = DOUBLE_FRACTION - fractionBits;
        if (wideExponent == DOUBLE_TOP_EXPONENT) {
            exponent = topExponent;
        } else if (exponent >= topExponent) {
            throw doesNotFit(text, type);
        } else if (exponent <= 0) {
            fraction |= 1L << DOUBLE_FRACTION;
            dropped += 1 - exponent;
            exponent = 0;
        }
        if (Long.numberOfTrailingZeros(fraction) < dropped) {
            throw doesNotFit(text, type);
        }
        return type.fromBits(sign | (long) exponent << fractionBits | fraction >>> dropped, 0);
    }

    private static CompileException doesNotFit(String text, FloatType type) {
        return CompileException.invalid(text + " is not exactly a value of type " + type);
    }

    private static char letterOf(FloatFormat format) {
        return switch (format) {
            case HALF -> 'H';
            case BFLOAT -> 'R';
            case X86_FP80 -> 'K';
            case FP128 -> 'L';
            case PPC_FP128 -> 'M';
            case FLOAT, DOUBLE -> '0';
        };
    }

    static String print(ConstantFloat value) {
        String prefix = "0x" + letterOf(value.format());
        long low = value.lowBits();
        return switch (value.format()) {
            case HALF, BFLOAT -> prefix + HEX.toHexDigits((short) low);
            case X86_FP80 -> prefix + HEX.toHexDigits((short) value.highBits()) + HEX.toHexDigits(low);
            case FP128, PPC_FP128 -> prefix + HEX.toHexDigits(low) + HEX.toHexDigits(value.highBits());
            case FLOAT -> printDouble(widen((int) low));
            case DOUBLE -> printDouble(low);
        };
    }

    /** A NaN is widened by hand, since the processor would quiet it. */
    private static long widen(int bits) {
        float value = Float.intBitsToFloat(bits);
        if (!Float.isNaN(value)) {
            return Double.doubleToRawLongBits(value);
        }
        int fractionBits = FloatFormat.FLOAT.precision() - 1;
        long payload = (bits & ((1L << fractionBits) - 1)) << (DOUBLE_FRACTION - fractionBits);
        return (bits & Long.MIN_VALUE) | (long) DOUBLE_TOP_EXPONENT << DOUBLE_FRACTION | payload;
    }

    /** In decimal if six digits give the value back. */
    private static String printDouble(long bits) {
        double magnitude = Math.abs(Double.longBitsToDouble(bits));
        if (Double.isFinite(magnitude)) {
            BigDecimal rounded = new BigDecimal(magnitude).round(SIX_DIGITS);
            String digits = (rounded.unscaledValue() + "000000").substring(0, 7);
            int exponent = rounded.precision() - rounded.scale() - 1;
            String text = digits.charAt(0) + "." + digits.substring(1) + (exponent < 0 ? "e-" : "e+")
                    + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
            if (Double.parseDouble(text) == magnitude) {
                return bits < 0 ? "-" + text : text;
            }
        }
        return "0x" + Long.toHexString(bits).toUpperCase(Locale.ROOT);
    }
}
