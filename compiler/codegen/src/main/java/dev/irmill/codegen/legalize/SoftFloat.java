package dev.irmill.codegen.legalize;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Expands floating-point instructions in formats that the target lacks. A 16-bit format is computed in {@code float},
 * which has more than twice its precision and so rounds to the same result. {@code fp128} goes to libgcc.
 */
final class SoftFloat {
    private static final int BFLOAT_SHIFT = 16;
    private static final long BFLOAT_QUIET = 0x40;

    private SoftFloat() {}

    static @Nullable Value expand(Emitter emit, Instruction at) {
        Value first = at.operand(0);
        Type source = first.type();
        if (!emit.isSoft(source) && !emit.isSoft(at.type())) {
            boolean remainder = at.is(Opcode.FREM) && !source.isVector() && !emit.target.selects(at);
            if (remainder && !emit.target.hasRuntimeLibrary()) {
                throw emit.refuse("'frem' of " + source);
            }
            return remainder ? FloatIntrinsics.callMath(emit, "fmod", source, first, at.operand(1)) : null;
        }
        return switch (at.opcode()) {
            case FNEG -> emit.reinterpret(emit.xor(emit.bits(first), Emitter.signBit(emit.bitsType(source))), source);
            case FPEXT -> extend(emit, first, at.type());
            case FPTRUNC -> truncate(emit, first, at.type());
            default -> source.scalarBits() == Short.SIZE ? inFloat(emit, at) : inLibrary(emit, at);
        };
    }

    /** GCC's name for the format, as the runtime library's functions carry it. */
    static String mode(Emitter emit, Type type) {
        return switch (format(type)) {
            case HALF -> "hf";
            case BFLOAT -> "bf";
            case FLOAT -> "sf";
            case DOUBLE -> "df";
            case X86_FP80 -> "xf";
            case FP128 -> "tf";
            case PPC_FP128 -> throw emit.refuse("arithmetic in ppc_fp128");
        };
    }

    static FloatFormat format(Type type) {
        return ((FloatType) type.scalar()).format();
    }

    static Value asFloat(Emitter emit, Value narrow) {
        return emit.cast(Opcode.FPEXT, narrow, emit.types.f32());
    }

    private static Value inFloat(Emitter emit, Instruction at) {
        Type type = at.is(Opcode.FCMP) ? at.type() : emit.types.f32();
        Instruction wide = Splitter.copyOf(at, type, asFloat(emit, at.operand(0)), asFloat(emit, at.operand(1)));
        return emit.cast(Opcode.FPTRUNC, emit.builder.insert(wide), at.type());
    }

    private static Value inLibrary(Emitter emit, Instruction at) {
        Value left = at.operand(0);
        Value right = at.operand(1);
        if (at.is(Opcode.FCMP)) {
            return compare(emit, at.predicate(), left, right, StrictFloat.isSignaling(at));
        }
        if (at.is(Opcode.FREM)) {
            return FloatIntrinsics.callMath(emit, "fmod", at.type(), left, right);
        }
        String name = "__" + at.opcode().keyword().substring(1) + mode(emit, at.type()) + "3";
        return emit.library("arithmetic in " + at.type(), name, at.type(), left, right);
    }

    /** The library's order tests raise the invalid flag for any NaN, its other tests only for a signaling one. */
    private static Value compare(Emitter emit, Predicate predicate, Value left, Value right, boolean signaling) {
        int order = predicate.outcomes() & (Predicate.LESS | Predicate.GREATER);
        boolean testsOrder = order == Predicate.LESS || order == Predicate.GREATER;
        if (signaling && !testsOrder) {
            test(emit, "le", Predicate.SLE, left, right);
        }
        if (emit.isStrict() && !signaling && testsOrder) {
            Value unordered = test(emit, "unord", Predicate.NE, left, right);
            Value zero = left.type().zero();
            Value ordered = compare(
                    emit, predicate, emit.select(unordered, zero, left), emit.select(unordered, zero, right), true);
            return emit.select(unordered, emit.types.bool((predicate.outcomes() & Predicate.UNORDERED) != 0), ordered);
        }
        return switch (predicate) {
            case F_FALSE -> emit.types.bool(false);
            case F_OEQ -> test(emit, "eq", Predicate.EQ, left, right);
            case F_OGT -> test(emit, "gt", Predicate.SGT, left, right);
            case F_OGE -> test(emit, "ge", Predicate.SGE, left, right);
            case F_OLT -> test(emit, "lt", Predicate.SLT, left, right);
            case F_OLE -> test(emit, "le", Predicate.SLE, left, right);
            case F_ORD -> test(emit, "unord", Predicate.EQ, left, right);
            case F_ONE ->
                emit.and(test(emit, "unord", Predicate.EQ, left, right), test(emit, "eq", Predicate.NE, left, right));
            default -> emit.not(compare(emit, predicate.inverse(), left, right, signaling));
        };
    }

    private static Value test(Emitter emit, String relation, Predicate againstZero, Value left, Value right) {
        String name = "__" + relation + mode(emit, left.type()) + "2";
        return emit.compare(
                againstZero, emit.library("'fcmp' of " + left.type(), name, emit.types.i32(), left, right), 0);
    }

    private static Value extend(Emitter emit, Value value, Type type) {
        Type f32 = emit.types.f32();
        if (value.type().scalarBits() == Short.SIZE && type != f32) {
            return emit.cast(Opcode.FPEXT, asFloat(emit, value), type);
        }
        if (format(value.type()) == FloatFormat.BFLOAT) {
            return emit.reinterpret(emit.shl(emit.resize(emit.bits(value), Float.SIZE, false), BFLOAT_SHIFT), f32);
        }
        return convert(emit, "__extend", value, type);
    }

    private static Value truncate(Emitter emit, Value value, Type type) {
        if (format(type) != FloatFormat.BFLOAT) {
            return convert(emit, "__trunc", value, type);
        }
        if (emit.isStrict()) {
            throw emit.refuse("constrained arithmetic in bfloat");
        }
        Value bits = value.type().scalarBits() == Float.SIZE ? emit.bits(value) : roundToOdd(emit, value);
        Value upper = emit.lshr(bits, BFLOAT_SHIFT);
        Value bias = emit.add(emit.and(upper, 1), (1 << (BFLOAT_SHIFT - 1)) - 1);
        Value rounded = emit.lshr(emit.add(bits, bias), BFLOAT_SHIFT);
        Value quieted = emit.or(upper, Emitter.number(bits.type(), BFLOAT_QUIET));
        Value result = emit.select(emit.compare(Predicate.F_UNO, value, value), quieted, rounded);
        return emit.reinterpret(emit.resize(result, Short.SIZE, false), type);
    }

    /** The bits of a {@code float} that is odd unless it is exact, so that rounding it again is as rounding once. */
    private static Value roundToOdd(Emitter emit, Value value) {
        Value nearest = emit.cast(Opcode.FPTRUNC, value, emit.types.f32());
        Value wanted = emit.intrinsic(Intrinsic.FABS, value);
        Value got = emit.intrinsic(Intrinsic.FABS, emit.cast(Opcode.FPEXT, nearest, value.type()));
        Value bits = emit.bits(nearest);
        Value towardZero = emit.sub(bits, emit.unsigned(emit.compare(Predicate.F_OGT, got, wanted), bits.type()));
        return emit.or(towardZero, emit.unsigned(emit.compare(Predicate.F_ONE, got, wanted), bits.type()));
    }

    private static Value convert(Emitter emit, String prefix, Value value, Type type) {
        String name = prefix + mode(emit, value.type()) + mode(emit, type) + "2";
        return emit.library("conversion from " + value.type() + " to " + type, name, type, value);
    }
}
