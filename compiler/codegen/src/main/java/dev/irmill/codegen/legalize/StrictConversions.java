package dev.irmill.codegen.legalize;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;

/**
 * Converts floating-point numbers to integers with exactly the exceptions of IEEE 754: invalid alone for a NaN or a
 * value that does not fit, and else inexact if the value was no integer.
 *
 * <p>A conversion by way of a wider or a signed one misses the edges of the range, and libgcc's routines raise flags of
 * their own. So the result is computed from the number's bits, which raises nothing, and then the hardware converts a
 * NaN, a half or a zero for the sake of its flags.
 */
final class StrictConversions {
    private static final int FLOAT_NAN = Float.floatToRawIntBits(Float.NaN);
    private static final int FLOAT_HALF = Float.floatToRawIntBits(0.5f);

    private StrictConversions() {}

    static boolean applies(Emitter emit, Type source) {
        return emit.isStrict() && emit.target.hasExceptionFlags() && SoftFloat.format(source) != FloatFormat.PPC_FP128;
    }

    /** For {@code fptosi} and {@code fptoui}. */
    static Value truncate(Emitter emit, Value value, Type type, boolean signed) {
        return convert(emit, emit.bits(value), SoftFloat.format(value.type()), type, signed, emit.types.bool(false));
    }

    /** For {@code lrint} and {@code lround}, given the libm function that rounds so and raises nothing. */
    static Value round(Emitter emit, Value value, Type type, String function) {
        Value rounded = emit.bits(FloatIntrinsics.callMath(emit, function, value.type(), value));
        Value changed = emit.compare(Predicate.NE, rounded, emit.bits(value));
        return convert(emit, rounded, SoftFloat.format(value.type()), type, true, changed);
    }

    private static Value convert(
            Emitter emit, Value bits, FloatFormat format, Type type, boolean signed, Value alreadyInexact) {
        Type i32 = emit.types.i32();
        int width = type.scalarBits();
        int precision = format.precision();
        int fractionBits = format.bits() - 1 - format.exponentBits();
        int infinite = (1 << format.exponentBits()) - 1;
        int workWidth = (int) DataLayout.alignUp(Math.max(width, precision), Long.SIZE);
        Type work = emit.types.integer(workWidth);

        Value negative = emit.compare(Predicate.SLT, bits, 0);
        Value biased = emit.and(emit.unsigned(emit.lshr(bits, fractionBits), i32), infinite);
        Value significand = emit.unsigned(emit.and(bits, Emitter.lowBits(bits.type(), fractionBits)), work);
        if (fractionBits < precision) {
            Value leading = emit.unsigned(emit.compare(Predicate.NE, biased, 0), work);
            significand = emit.or(significand, emit.shl(leading, fractionBits));
        }

        // The value is significand * 2^(exponent - precision + 1), and below 1 if the exponent is negative.
        Value exponent = emit.add(biased, -(infinite / 2));
        Value up = emit.add(exponent, 1 - precision);
        Value right = shiftAmount(emit, emit.negate(up), work);
        Value belowOne = emit.compare(Predicate.SLT, exponent, 0);
        Value whole = emit.select(belowOne, work.zero(), emit.lshr(significand, right));
        Value inexact = emit.or(alreadyInexact, emit.compare(Predicate.NE, emit.shl(whole, right), significand));
        Value magnitude = emit.shl(whole, shiftAmount(emit, up, work));

        Value tooLong =
                emit.or(emit.compare(Predicate.SGE, exponent, width), emit.compare(Predicate.EQ, biased, infinite));
        Value largest = signed
                ? emit.add(Emitter.lowBits(work, width - 1), emit.unsigned(negative, work))
                : emit.select(negative, work.zero(), Emitter.lowBits(work, width));
        Value invalid = emit.or(tooLong, emit.compare(Predicate.UGT, magnitude, largest));
        raise(emit, invalid, inexact);
        return emit.unsigned(emit.negateIf(magnitude, emit.signed(negative, work)), type);
    }

    private static Value shiftAmount(Emitter emit, Value wanted, Type shifted) {
        Value most = Emitter.number(wanted.type(), shifted.scalarBits() - 1L);
        Value positive = emit.intrinsic(Intrinsic.SMAX, wanted, wanted.type().zero());
        return emit.unsigned(emit.intrinsic(Intrinsic.SMIN, positive, most), shifted);
    }

    private static void raise(Emitter emit, Value invalid, Value inexact) {
        Type i32 = emit.types.i32();
        Value otherwise = emit.select(inexact, Emitter.number(i32, FLOAT_HALF), i32.zero());
        Value bits = emit.select(invalid, Emitter.number(i32, FLOAT_NAN), otherwise);
        emit.cast(Opcode.FPTOSI, emit.reinterpret(bits, emit.types.f32()), i32);
    }
}
