package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Relation;

/**
 * Integer division, for which there is no instruction.
 *
 * <p>The floating-point reciprocal gives 22 bits of {@code 2^n / divisor}, scaled down so that it is never too large.
 * Each Newton step in integers doubles those bits. The quotient from the result is at most two too small.
 */
final class Division {
    /** Quotient and remainder. The one that is not wanted goes with the dead code. */
    record Result(Words quotient, Words remainder) {}

    private static final float BELOW_TWO_TO_32 = 0x1.fffffcp31f;
    private static final float BELOW_TWO_TO_64 = 0x1.fffff8p63f;
    private static final int CORRECTIONS = 2;
    private static final int SMALL_BITS = 20;

    private final Emitter emit;
    private final KnownBits known;
    private final Integers ints;
    private final Longs longs;
    private final Conditions conditions;

    Division(Units units) {
        this.emit = units.emit();
        this.known = units.known();
        this.ints = units.ints();
        this.longs = units.longs();
        this.conditions = units.conditions();
    }

    /** The operands are extended to fill their words. */
    Result divide(Words dividend, Words divisor, boolean signed) {
        boolean small = !dividend.isWide()
                && Math.max(widthOf(dividend.low(), signed), widthOf(divisor.low(), signed)) <= SMALL_BITS;
        if (small && (emit.isVector(dividend) || emit.isVector(divisor))) {
            return inFloats(dividend.low(), divisor.low(), signed);
        }
        if (!signed) {
            return unsigned(dividend, divisor);
        }
        long dividendSign = ints.sign(dividend.top());
        long divisorSign = ints.sign(divisor.top());
        Result magnitudes = unsigned(longs.negateIf(dividend, dividendSign), longs.negateIf(divisor, divisorSign));
        return new Result(
                longs.negateIf(magnitudes.quotient, ints.xor(dividendSign, divisorSign)),
                longs.negateIf(magnitudes.remainder, dividendSign));
    }

    private int widthOf(long word, boolean signed) {
        return signed ? known.signedWidth(word) : known.unsignedWidth(word);
    }

    /** Half a unit away from zero keeps the true quotient further from an integer than the two roundings can move it. */
    private Result inFloats(long dividend, long divisor, boolean signed) {
        Op toFloat = signed ? Op.V_CVT_F32_I32 : Op.V_CVT_F32_U32;
        long half = Precision.SINGLE.constant(0.5);
        long away = signed ? emit.op(Op.V_BFI_B32, word(Integer.MAX_VALUE), half, dividend) : half;
        long inverse = emit.op(Op.V_RCP_F32, emit.op(toFloat, divisor));
        long real = emit.op(Op.V_MUL_F32, emit.op(Op.V_ADD_F32, away, emit.op(toFloat, dividend)), inverse);
        long quotient = emit.op(signed ? Op.V_CVT_I32_F32 : Op.V_CVT_U32_F32, real);
        long product = emit.op(Op.V_MUL_I32_I24, divisor, quotient);
        return new Result(Words.of(quotient), Words.of(ints.subtract(dividend, product)));
    }

    private Result unsigned(Words dividend, Words divisor) {
        if (dividend.high() == ZERO && divisor.high() == ZERO) {
            Result narrow = unsigned(Words.of(dividend.low()), Words.of(divisor.low()));
            return new Result(Words.unsigned(narrow.quotient.low()), Words.unsigned(narrow.remainder.low()));
        }
        Words estimate = estimate(divisor);
        Words inverse = emit.isVector(divisor) ? estimate : estimate.map(emit::scalar);
        Words negated = longs.subtract(divisor.map(half -> ZERO), divisor);
        for (int step = 0; step < divisor.count(); step++) {
            inverse = longs.add(inverse, longs.multiplyHigh(inverse, longs.multiply(negated, inverse), false));
        }
        Words quotient = longs.multiplyHigh(dividend, inverse, false);
        Words remainder = longs.subtract(dividend, longs.multiply(quotient, divisor));
        Words one = divisor.isWide() ? Words.constant(1) : Words.of(word(1));
        for (int i = 0; i < CORRECTIONS; i++) {
            long tooSmall = conditions.compare(Relation.GREATER | Relation.EQUAL, false, remainder, divisor);
            quotient = conditions.select(tooSmall, longs.add(quotient, one), quotient);
            remainder = conditions.select(tooSmall, longs.subtract(remainder, divisor), remainder);
        }
        return new Result(quotient, remainder);
    }

    private Words estimate(Words divisor) {
        long real = emit.op(Op.V_CVT_F32_U32, divisor.low());
        if (divisor.isWide()) {
            real = emit.op(
                    Op.V_FMA_F32, emit.op(Op.V_CVT_F32_U32, divisor.high()), Precision.SINGLE.constant(0x1p32), real);
        }
        long scale = Precision.SINGLE.constant(divisor.isWide() ? BELOW_TWO_TO_64 : BELOW_TWO_TO_32);
        long scaled = emit.op(Op.V_MUL_F32, scale, emit.op(Op.V_RCP_F32, real));
        return divisor.isWide() ? Conversions.toTwoWords(emit, scaled) : Words.of(emit.op(Op.V_CVT_U32_F32, scaled));
    }
}
