package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Expands the floating-point intrinsics, on scalars, to bit operations, compares or calls of libm. */
final class FloatIntrinsics {
    // The classes of llvm.is.fpclass. Bits 2 to 9 go from negative to positive infinity.
    private static final int SIGNALING_NAN = 1;
    private static final int QUIET_NAN = 2;
    private static final int POSITIVE_ZERO = 1 << 6;
    private static final int NEGATIVE_ZERO = 1 << 5;

    private FloatIntrinsics() {}

    /** Null if the call is not of such an intrinsic. */
    static @Nullable Value expand(Emitter emit, Instruction call) {
        Value first = call.operand(0);
        Intrinsic intrinsic = call.intrinsic();
        if (!first.type().isFloat()) {
            return null;
        }
        return switch (intrinsic) {
            case FABS -> withSign(emit, first, emit.bitsType(first.type()).zero());
            case COPYSIGN -> withSign(emit, first, emit.bits(call.operand(1)));
            case FMULADD -> multiplyAdd(emit, call);
            case IS_FPCLASS -> isOfClass(emit, first, (int) ((ConstantInt) call.operand(1)).unsigned());
            default -> emit.isHeldAsInteger(first.type()) ? widened(emit, call) : compute(emit, call);
        };
    }

    static Value multiplyAdd(Emitter emit, Instruction call) {
        Value product = emit.builder.binary(Opcode.FMUL, call.operand(0), call.operand(1));
        return emit.builder.binary(Opcode.FADD, product, call.operand(2));
    }

    private static @Nullable Value compute(Emitter emit, Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        Value first = call.operand(0);
        Type type = first.type();
        Value[] arguments =
                Signatures.operandsOf(call).subList(0, call.argumentCount()).toArray(Value[]::new);
        String name = intrinsic.name().toLowerCase(Locale.ROOT);
        return switch (intrinsic) {
            case MINNUM, MAXNUM, MINIMUM, MAXIMUM, MINIMUMNUM, MAXIMUMNUM -> extremum(emit, call);
            case FPTOSI_SAT, FPTOUI_SAT ->
                Conversions.saturating(emit, first, call.type(), intrinsic == Intrinsic.FPTOSI_SAT);
            case CANONICALIZE -> {
                Instruction product =
                        Instructions.binary(Opcode.FMUL, first, Conversions.powerOfTwo(type, 0, false), 0);
                product.addFlags(StrictFloat.STRICT);
                yield emit.builder.insert(product);
            }
            case LROUND, LLROUND -> toInteger(emit, call, name, "round");
            case LRINT, LLRINT -> toInteger(emit, call, name, "nearbyint");
            case POWI ->
                emit.library(
                        "llvm.powi",
                        "__powi" + SoftFloat.mode(emit, type) + "2",
                        type,
                        first,
                        emit.signed(arguments[1], emit.types.i32()));
            case LDEXP -> callMath(emit, name, type, first, clampToInt(emit, arguments[1]));
            case FREXP, MODF, SINCOS -> withTwoResults(emit, call, name);
            default -> intrinsic.has(IntrinsicTrait.LIBM) ? callMath(emit, name, type, arguments) : null;
        };
    }

    private static Value toInteger(Emitter emit, Instruction call, String name, String quietRounding) {
        Value value = call.operand(0);
        if (StrictConversions.applies(emit, value.type())) {
            return StrictConversions.round(emit, value, call.type(), quietRounding);
        }
        return emit.signed(callMath(emit, name, emit.types.i64(), value), call.type());
    }

    /** Calls the variant of a libm function for its first argument's format. */
    static Value callMath(Emitter emit, String name, Type result, Value... arguments) {
        Type type = arguments[0].type();
        String suffix = switch (SoftFloat.format(type)) {
            case FLOAT -> "f";
            case DOUBLE -> "";
            case X86_FP80 -> "l";
            case FP128 -> "f128";
            case HALF, BFLOAT, PPC_FP128 -> throw emit.refuse("'" + name + "' of " + type);
        };
        return emit.library("'" + name + "' of " + type, name + suffix, result, arguments);
    }

    private static Value clampToInt(Emitter emit, Value exponent) {
        Type type = exponent.type();
        Value clamped = exponent;
        if (type.scalarBits() > Integer.SIZE) {
            clamped = emit.intrinsic(Intrinsic.SMIN, clamped, Emitter.number(type, Integer.MAX_VALUE));
            clamped = emit.intrinsic(Intrinsic.SMAX, clamped, Emitter.number(type, Integer.MIN_VALUE));
        }
        return emit.signed(clamped, emit.types.i32());
    }

    private static Value withTwoResults(Emitter emit, Instruction call, String name) {
        Value value = call.operand(0);
        Type type = value.type();
        Type secondType = call.intrinsic() == Intrinsic.FREXP ? emit.types.i32() : type;
        Value secondSlot = emit.slot(secondType);
        Value first;
        if (call.intrinsic() == Intrinsic.SINCOS) {
            Value firstSlot = emit.slot(type);
            callMath(emit, name, emit.types.voidType(), value, firstSlot, secondSlot);
            first = emit.load(type, firstSlot);
        } else {
            first = callMath(emit, name, type, value, secondSlot);
        }
        Value second = emit.load(secondType, secondSlot);
        return emit.pair(
                call.type(),
                first,
                secondType.isInt() ? emit.signed(second, call.type().elementAt(1)) : second);
    }

    /** The same intrinsic on a wider format. A fused result must not be rounded twice, and double holds half's. */
    private static Value widened(Emitter emit, Instruction call) {
        Type narrow = call.operand(0).type();
        Type wide = call.intrinsic() == Intrinsic.FMA ? emit.types.f64() : emit.types.f32();
        Value[] arguments = new Value[call.argumentCount()];
        for (int i = 0; i < arguments.length; i++) {
            Value argument = call.operand(i);
            arguments[i] = argument.type() == narrow ? emit.cast(Opcode.FPEXT, argument, wide) : argument;
        }
        Type type = call.type();
        if (call.intrinsic() == Intrinsic.FMA && SoftFloat.format(narrow) == FloatFormat.BFLOAT) {
            Value product = emit.builder.binary(Opcode.FMUL, arguments[0], arguments[1]);
            return emit.cast(Opcode.FPTRUNC, sumRoundedToOdd(emit, product, arguments[2]), type);
        }
        if (!type.isAggregate()) {
            Value result =
                    emit.builder.emit(emit.intrinsicCall(call.intrinsic(), type == narrow ? wide : type, arguments));
            return emit.cast(Opcode.FPTRUNC, result, type);
        }
        Type second = type.elementAt(1);
        Type both = emit.types.struct(wide, second == narrow ? wide : second);
        Value results = emit.builder.emit(emit.intrinsicCall(call.intrinsic(), both, arguments));
        return emit.pair(
                type,
                emit.cast(Opcode.FPTRUNC, emit.builder.extractValue(results, 0), narrow),
                emit.cast(Opcode.FPTRUNC, emit.builder.extractValue(results, 1), second));
    }

    /**
     * A sum whose last bit is set unless it is exact, so that rounding it again is as rounding once. A double holds the
     * product of two bfloats, but not an addend that is far smaller. The sum's error comes from Knuth's two-sum.
     */
    private static Value sumRoundedToOdd(Emitter emit, Value left, Value right) {
        IrBuilder builder = emit.builder;
        Value sum = builder.binary(Opcode.FADD, left, right);
        Value fromRight = builder.binary(Opcode.FSUB, sum, left);
        Value fromLeft = builder.binary(Opcode.FSUB, sum, fromRight);
        Value error = builder.binary(
                Opcode.FADD,
                builder.binary(Opcode.FSUB, left, fromLeft),
                builder.binary(Opcode.FSUB, right, fromRight));
        Value bits = emit.bits(sum);
        Value inexact =
                emit.unsigned(emit.compare(Predicate.F_ONE, error, sum.type().zero()), bits.type());
        Value roundedAway = emit.and(emit.lshr(emit.xor(bits, emit.bits(error)), Double.SIZE - 1), inexact);
        return emit.reinterpret(emit.or(emit.sub(bits, roundedAway), inexact), sum.type());
    }

    /** The value with the sign of an integer of its size. */
    static Value withSign(Emitter emit, Value value, Value sign) {
        Type type = sign.type();
        Value magnitude = emit.and(emit.bits(value), Emitter.lowBits(type, type.scalarBits() - 1));
        Value signed = Identities.isZero(sign) ? magnitude : emit.or(magnitude, emit.and(sign, Emitter.signBit(type)));
        return emit.reinterpret(signed, value.type());
    }

    /** Names that end in "num" prefer a number to a NaN; those with "imum" put -0 below +0. */
    static Value extremum(Emitter emit, Instruction call) {
        String name = call.intrinsic().name().toLowerCase(Locale.ROOT);
        Value left = call.operand(0);
        Value right = call.operand(1);
        boolean least = name.startsWith("min");
        boolean prefersNumbers = name.endsWith("num");
        if (emit.isStrict() && prefersNumbers) {
            return callMath(emit, least ? "fmin" : "fmax", left.type(), left, right);
        }
        Value takesLeft = emit.compare(least ? Predicate.F_OLT : Predicate.F_OGT, left, right);
        Value result = emit.select(takesLeft, left, right);
        if (name.contains("imum")) {
            Value leftBits = emit.bits(left);
            Value rightBits = emit.bits(right);
            Value tie = least ? emit.or(leftBits, rightBits) : emit.and(leftBits, rightBits);
            result =
                    emit.select(emit.compare(Predicate.F_OEQ, left, right), emit.reinterpret(tie, left.type()), result);
        }
        if (prefersNumbers) {
            return emit.select(emit.compare(Predicate.F_UNO, right, right), left, result);
        }
        // A sum gives the quiet NaN. It sees zeros otherwise, so that it raises no flag of its own.
        Value unordered = emit.compare(Predicate.F_UNO, left, right);
        Value addend = emit.select(unordered, right, left.type().zero());
        return emit.select(unordered, emit.builder.binary(Opcode.FADD, left, addend), result);
    }

    /**
     * Each class is a range of the bits without the sign. No floating-point instruction is used, so no flag is raised.
     */
    private static Value isOfClass(Emitter emit, Value value, int classes) {
        FloatFormat format = SoftFloat.format(value.type());
        int fractionBits = format.bits() - 1 - format.exponentBits();
        BigInteger integerBit =
                format == FloatFormat.X86_FP80 ? BigInteger.ONE.shiftLeft(fractionBits - 1) : BigInteger.ZERO;
        BigInteger infinity = BigInteger.valueOf((1L << format.exponentBits()) - 1)
                .shiftLeft(fractionBits)
                .or(integerBit);
        BigInteger[] bounds = {
            BigInteger.ZERO,
            BigInteger.ONE,
            BigInteger.ONE.shiftLeft(fractionBits),
            infinity,
            infinity.add(BigInteger.ONE),
            infinity.setBit(format.precision() - 2),
            BigInteger.ONE.shiftLeft(format.bits() - 1)
        };
        int positive = 0;
        int negative = 0;
        for (int range = 0; range < 4; range++) {
            positive |= (classes & POSITIVE_ZERO << range) != 0 ? 1 << range : 0;
            negative |= (classes & NEGATIVE_ZERO >> range) != 0 ? 1 << range : 0;
        }
        int eitherSign = (positive & negative) | (classes & (SIGNALING_NAN | QUIET_NAN)) << 4;

        Value bits = emit.bits(value);
        Value result = emit.types.bool(false);
        if (eitherSign != 0) {
            result =
                    inRanges(emit, emit.and(bits, Emitter.lowBits(bits.type(), format.bits() - 1)), bounds, eitherSign);
        }
        result = emit.or(result, inRanges(emit, bits, bounds, positive & ~negative));
        if ((negative & ~positive) != 0) {
            Value flipped = emit.xor(bits, Emitter.signBit(bits.type()));
            result = emit.or(result, inRanges(emit, flipped, bounds, negative & ~positive));
        }
        return result;
    }

    /** One compare for each run of neighboring ranges in the set. */
    private static Value inRanges(Emitter emit, Value bits, BigInteger[] bounds, int ranges) {
        Value result = emit.types.bool(false);
        int rest = ranges;
        while (rest != 0) {
            int start = Integer.numberOfTrailingZeros(rest);
            int end = start + Integer.numberOfTrailingZeros(~(rest >> start));
            Value distance = emit.sub(bits, Emitter.number(bits.type(), bounds[start]));
            Constant length = Emitter.number(bits.type(), bounds[end].subtract(bounds[start]));
            result = emit.or(result, emit.compare(Predicate.ULT, distance, length));
            rest &= -1 << end;
        }
        return result;
    }
}
