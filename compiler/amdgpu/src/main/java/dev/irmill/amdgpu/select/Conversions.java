package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ABSOLUTE;
import static dev.irmill.amdgpu.isa.Operands.ALL_ONES;
import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;

/** The casts. */
final class Conversions {
    private final Emitter emit;
    private final Integers ints;
    private final Longs longs;
    private final Conditions conditions;
    private final Values values;
    private final Floats floats;

    Conversions(Units units, Values values, Floats floats) {
        this.emit = units.emit();
        this.ints = units.ints();
        this.longs = units.longs();
        this.conditions = units.conditions();
        this.values = values;
        this.floats = floats;
    }

    Words cast(Instruction cast) {
        Value operand = cast.operand(0);
        Type type = cast.type();
        int bits = values.bitsOf(type);
        Words result = switch (cast.opcode()) {
            case BITCAST -> values.of(operand);
            case ADDRSPACECAST -> changeSpace(operand, type);
            case FPTRUNC, FPEXT -> changePrecision(operand, type);
            case SITOFP, UITOFP -> fromInteger(operand, cast.is(Opcode.SITOFP), type);
            case FPTOSI, FPTOUI -> toInteger(operand, cast.is(Opcode.FPTOSI), bits);
            default -> values.resized(operand, bits, cast.is(Opcode.SEXT));
        };
        boolean narrowedToBit = bits == 1 && !cast.is(Opcode.BITCAST);
        return narrowedToBit ? Words.of(conditions.isNonZero(ints.extend(result.low(), 1, false))) : result;
    }

    /** LDS and scratch each have a window of flat addresses. Their null is all ones, and maps to the flat null. */
    private Words changeSpace(Value pointer, Type type) {
        Space from = values.spaceOf(pointer.type());
        Space to = values.spaceOf(type);
        Words address = values.of(pointer);
        if (!from.isSegment() && !to.isSegment()) {
            return address;
        }
        if (from == Space.FLAT) {
            long valid = conditions.isNonZero(ints.or(address.low(), address.high()));
            return Words.of(conditions.select(valid, address.low(), ALL_ONES));
        }
        if (to != Space.FLAT) {
            throw values.unsupported("a cast from " + pointer.type() + " to " + type);
        }
        long valid = conditions.compare(Relation.NOT_EQUAL, false, address.low(), ALL_ONES);
        return conditions.select(valid, new Words(address.low(), aperture(from)), Words.constant(0));
    }

    /** The high word of the flat addresses of LDS or scratch. */
    long aperture(Space segment) {
        return Words.split(emit.op(Op.S_MOV_B64, segment == Space.LDS ? Operands.SHARED_BASE : Operands.PRIVATE_BASE))
                .high();
    }

    private Words changePrecision(Value operand, Type type) {
        long source = floats.widened(operand);
        if (Precision.of(type) == Precision.DOUBLE) {
            return Words.split(emit.op(Op.V_CVT_F64_F32, source));
        }
        if (Precision.of(operand.type()) != Precision.DOUBLE) {
            return floats.narrowed(source, type);
        }
        long single = emit.op(Op.V_CVT_F32_F64, source);
        return floats.narrowed(Precision.of(type) == Precision.HALF ? roundToOdd(single, source) : single, type);
    }

    /** Of the two floats around an inexact double, the odd one. It rounds to the same half as the double does. */
    private long roundToOdd(long single, long original) {
        long rounded = emit.op(Op.V_CVT_F64_F32, single) | ABSOLUTE;
        long magnitude = floats.absolute(original, Precision.DOUBLE);
        long roundedUp = conditions.vectorCompare(Op.V_CMP_F64, Relation.GREATER, rounded, magnitude);
        long inexact = conditions.vectorCompare(Op.V_CMP_F64, Relation.NOT_EQUAL, rounded, magnitude);
        long truncated = ints.add(single, conditions.select(roundedUp, ALL_ONES, ZERO));
        return ints.or(truncated, conditions.select(inexact, word(1), ZERO));
    }

    /** An integer that a float holds inexactly overflows a half anyway, so halves go by way of floats. */
    private Words fromInteger(Value operand, boolean signed, Type type) {
        Precision precision = Precision.of(type);
        Words integer = values.extended(operand, signed);
        Op convert = signed
                ? precision.pick(Op.V_CVT_F32_I32, Op.V_CVT_F64_I32)
                : precision.pick(Op.V_CVT_F32_U32, Op.V_CVT_F64_U32);
        if (!integer.isWide()) {
            return floats.narrowed(emit.op(convert, integer.low()), type);
        }
        if (precision == Precision.DOUBLE) {
            long low = emit.op(Op.V_CVT_F64_U32, integer.low());
            return Words.split(
                    emit.op(Op.V_FMA_F64, emit.op(convert, integer.high()), precision.constant(0x1p32), low));
        }
        // The 32 leading bits, with the rest folded into the last of them, round as all 64 do.
        long sign = signed ? ints.sign(integer.high()) : ZERO;
        Words magnitude = longs.negateIf(integer, sign);
        long shift = ints.minimum(ints.leadingZeros(magnitude.high()), word(Integer.SIZE), false);
        Words leading = longs.shiftLeft(magnitude, shift);
        long rounded = emit.op(Op.V_CVT_F32_U32, ints.or(leading.high(), ints.minimum(leading.low(), word(1), false)));
        long scaled = emit.op(Op.V_LDEXP_F32, rounded, ints.subtract(word(Integer.SIZE), shift));
        return floats.narrowed(ints.or(scaled, ints.and(sign, word(Integer.MIN_VALUE))), type);
    }

    private Words toInteger(Value operand, boolean signed, int bits) {
        Precision precision = Precision.of(operand.type());
        long source = floats.widened(operand);
        Op convert = signed
                ? precision.pick(Op.V_CVT_I32_F32, Op.V_CVT_I32_F64)
                : precision.pick(Op.V_CVT_U32_F32, Op.V_CVT_U32_F64);
        if (bits <= Integer.SIZE) {
            return Words.of(emit.op(convert, source));
        }
        if (precision == Precision.DOUBLE) {
            long whole = emit.op(Op.V_TRUNC_F64, source);
            long high = emit.op(Op.V_FLOOR_F64, emit.op(Op.V_MUL_F64, whole, precision.constant(0x1p-32)));
            long low = emit.op(Op.V_FMA_F64, high, precision.constant(-0x1p32), whole);
            return new Words(emit.op(Op.V_CVT_U32_F64, low), emit.op(convert, high));
        }
        long whole = emit.op(Op.V_TRUNC_F32, source);
        return signed ? longs.negateIf(toTwoWords(emit, whole | ABSOLUTE), ints.sign(whole)) : toTwoWords(emit, whole);
    }

    /** A float that is not negative, as a 64-bit integer. */
    static Words toTwoWords(Emitter emit, long source) {
        long high = emit.op(Op.V_TRUNC_F32, emit.op(Op.V_MUL_F32, Precision.SINGLE.constant(0x1p-32), source));
        long low = emit.op(Op.V_FMA_F32, high, Precision.SINGLE.constant(-0x1p32), source);
        return new Words(emit.op(Op.V_CVT_U32_F32, low), emit.op(Op.V_CVT_U32_F32, high));
    }
}
