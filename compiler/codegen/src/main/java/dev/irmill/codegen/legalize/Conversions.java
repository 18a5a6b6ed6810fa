package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Leaves only the conversions between legal floats and {@code i32} or {@code i64}, and the unsigned ones if wanted. */
final class Conversions {
    private static final int WIDEST_IN_LIBRARY = 128;

    private Conversions() {}

    /** Two to a power that is not negative; infinity if the format has no such number. */
    static Constant powerOfTwo(Type type, int exponent, boolean negative) {
        FloatFormat format = SoftFloat.format(type);
        int infinite = (1 << format.exponentBits()) - 1;
        int biased = (int) Math.min(infinite, (long) infinite / 2 + exponent);
        int fractionBits = format.bits() - 1 - format.exponentBits();
        BigInteger bits = BigInteger.valueOf(biased).shiftLeft(fractionBits);
        if (format == FloatFormat.X86_FP80) {
            bits = bits.setBit(fractionBits - 1);
        }
        if (negative) {
            bits = bits.setBit(format.bits() - 1);
        }
        FloatType scalar = (FloatType) type.scalar();
        return Constants.splat(
                type,
                scalar.fromBits(bits.longValue(), bits.shiftRight(Long.SIZE).longValue()));
    }

    private static int widest(Emitter emit) {
        return emit.target.hasRuntimeLibrary() ? WIDEST_IN_LIBRARY : Long.SIZE;
    }

    /** The next width that has conversions of its own. */
    private static int rounded(int width) {
        return Math.max(Integer.SIZE, Integer.highestOneBit(2 * width - 1));
    }

    private static String mode(int width) {
        if (width == Integer.SIZE) {
            return "si";
        }
        return width == Long.SIZE ? "di" : "ti";
    }

    static @Nullable Value toFloat(Emitter emit, Instruction at) {
        Value value = at.operand(0);
        Type type = at.type();
        int width = value.type().scalarBits();
        boolean signed = at.is(Opcode.SITOFP);
        if (type.isVector()) {
            return null;
        }
        if (emit.isHeldAsInteger(type)) {
            return emit.cast(Opcode.FPTRUNC, emit.cast(at.opcode(), value, exactFormat(emit, type, width)), type);
        }
        if (width > widest(emit)) {
            return wideToFloat(emit, value, type, signed);
        }
        if (width != rounded(width)) {
            return emit.cast(Opcode.SITOFP, emit.resize(value, rounded(width), signed), type);
        }
        if (width > Long.SIZE || emit.isSoft(type)) {
            String name = (signed ? "__float" : "__floatun") + mode(width) + SoftFloat.mode(emit, type);
            return emit.library("conversion to " + type, name, type, value);
        }
        if (signed || emit.target.selects(at)) {
            return null;
        }
        if (width == Integer.SIZE || at.has(Flags.NNEG)) {
            return emit.cast(Opcode.SITOFP, emit.resize(value, Long.SIZE, false), type);
        }
        return unsignedLongToFloat(emit, value, type);
    }

    /** A format on the way to a 16-bit one that does not round, or only where the result overflows anyway. */
    private static Type exactFormat(Emitter emit, Type narrow, int width) {
        if (SoftFloat.format(narrow) == FloatFormat.HALF) {
            return emit.types.f32();
        }
        return width <= Integer.SIZE ? emit.types.f64() : emit.types.floating(FloatFormat.FP128);
    }

    private static Value unsignedLongToFloat(Emitter emit, Value value, Type type) {
        Value large = emit.compare(Predicate.SLT, value, 0);
        if (SoftFloat.format(type).precision() >= Long.SIZE) {
            Value correction = emit.select(large, powerOfTwo(type, Long.SIZE, false), type.zero());
            return emit.builder.binary(Opcode.FADD, emit.cast(Opcode.SITOFP, value, type), correction);
        }
        // Halving keeps the lowest bit sticky, so that the one rounding sees it.
        Value halved = emit.or(emit.lshr(value, 1), emit.and(value, 1));
        Value converted = emit.cast(Opcode.SITOFP, emit.select(large, halved, value), type);
        return emit.select(large, emit.builder.binary(Opcode.FADD, converted, converted), converted);
    }

    /** Converts the leading bits, with a sticky one for all the others, and scales the result. */
    private static Value wideToFloat(Emitter emit, Value value, Type type, boolean signed) {
        Type wide = value.type();
        Type i32 = emit.types.i32();
        int kept = widest(emit);
        Value magnitude = signed ? emit.xor(value, emit.sign(value)) : value;
        Value zeros = emit.unsigned(emit.intrinsic(Intrinsic.CTLZ, magnitude, emit.types.bool(false)), i32);
        Value excess = emit.sub(Emitter.number(i32, wide.scalarBits() - kept + 1), zeros);
        Value exponent = emit.intrinsic(Intrinsic.SMAX, excess, i32.zero());
        Value amount = emit.unsigned(exponent, wide);
        Value leading = emit.builder.binary(signed ? Opcode.ASHR : Opcode.LSHR, value, amount);
        Value inexact = emit.compare(Predicate.NE, emit.shl(leading, amount), value);
        Value sticky = emit.or(emit.resize(leading, kept, false), emit.resize(inexact, kept, false));
        Value converted = emit.cast(Opcode.SITOFP, sticky, type);
        return emit.builder.emit(emit.intrinsicCall(Intrinsic.LDEXP, type, converted, exponent));
    }

    static @Nullable Value toInteger(Emitter emit, Instruction at) {
        Value value = at.operand(0);
        Type type = at.type();
        int width = type.scalarBits();
        boolean signed = at.is(Opcode.FPTOSI);
        if (type.isVector()) {
            return null;
        }
        boolean inHardware = signed && (width == Integer.SIZE || width == Long.SIZE) && !emit.isSoft(value.type());
        if (!inHardware && StrictConversions.applies(emit, value.type())) {
            return StrictConversions.truncate(emit, value, type, signed);
        }
        if (emit.isHeldAsInteger(value.type())) {
            return emit.cast(at.opcode(), SoftFloat.asFloat(emit, value), type);
        }
        if (width > widest(emit)) {
            return floatToWide(emit, value, type);
        }
        if (width != rounded(width)) {
            return emit.unsigned(emit.cast(Opcode.FPTOSI, value, emit.types.integer(rounded(width))), type);
        }
        if (width > Long.SIZE || emit.isSoft(value.type())) {
            String name = (signed ? "__fix" : "__fixuns") + SoftFloat.mode(emit, value.type()) + mode(width);
            return emit.library("conversion from " + value.type(), name, type, value);
        }
        if (signed || emit.target.selects(at)) {
            return null;
        }
        if (width == Integer.SIZE) {
            return emit.unsigned(emit.cast(Opcode.FPTOSI, value, emit.types.i64()), type);
        }
        // One conversion of a value brought into range: converting both ways would raise flags.
        Constant limit = powerOfTwo(value.type(), Long.SIZE - 1, false);
        Value large = emit.compare(Predicate.F_OGE, value, limit);
        Value reduced = emit.builder.binary(
                Opcode.FSUB, value, emit.select(large, limit, value.type().zero()));
        return emit.xor(emit.cast(Opcode.FPTOSI, reduced, type), emit.shl(emit.unsigned(large, type), Long.SIZE - 1));
    }

    /** Takes the significand out of the bits, and shifts it by the exponent. */
    private static Value floatToWide(Emitter emit, Value value, Type type) {
        Type source = value.type();
        Type i32 = emit.types.i32();
        FloatFormat format = SoftFloat.format(source);
        int precision = format.precision();
        int allExponents = (1 << format.exponentBits()) - 1;
        Value bits = emit.bits(value);
        Value fraction = emit.and(emit.unsigned(bits, type), Emitter.lowBits(type, precision - 1));
        Value significand = emit.or(fraction, emit.shl(Emitter.number(type, 1), precision - 1));
        Value field = emit.unsigned(emit.lshr(bits, format.bits() - 1 - format.exponentBits()), i32);
        Value wholeDigits = emit.add(emit.and(field, allExponents), 1 - allExponents / 2);
        Value exponent = emit.intrinsic(Intrinsic.SMAX, wholeDigits, i32.zero());
        Value up = emit.add(exponent, -precision);
        Value magnitude = emit.select(
                emit.compare(Predicate.SLT, up, 0),
                emit.lshr(significand, emit.unsigned(emit.negate(up), type)),
                emit.shl(significand, emit.unsigned(up, type)));
        return emit.negateIf(magnitude, emit.signed(emit.compare(Predicate.F_OLT, value, source.zero()), type));
    }

    /** For {@code fptosi.sat} and {@code fptoui.sat}. */
    static Value saturating(Emitter emit, Value value, Type type, boolean signed) {
        int bits = type.scalarBits() - (signed ? 1 : 0);
        Value result = emit.cast(signed ? Opcode.FPTOSI : Opcode.FPTOUI, value, type);
        Value above = emit.compare(Predicate.F_OGE, value, powerOfTwo(value.type(), bits, false));
        result = emit.select(above, Emitter.lowBits(type, bits), result);
        if (!signed) {
            return emit.select(emit.compare(Predicate.F_ULE, value, value.type().zero()), type.zero(), result);
        }
        Value below = emit.compare(Predicate.F_OLE, value, powerOfTwo(value.type(), bits, true));
        result = emit.select(below, Emitter.signBit(type), result);
        return emit.select(emit.compare(Predicate.F_UNO, value, value), type.zero(), result);
    }
}
