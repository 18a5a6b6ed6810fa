package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.NEGATED;
import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import java.util.Arrays;

/**
 * Exponentials, logarithms, sine and cosine in single precision. The hardware has {@code 2^x} and {@code log2} to one
 * unit in the last place, but only of normal numbers, and a sine and cosine that are good only in absolute terms.
 */
final class Elementary {
    private static final Precision SINGLE = Precision.SINGLE;
    private static final int FRACTION_BITS = 23;
    private static final int EXPONENT_BIAS = 127;

    /** The binary digits of 1 / 2π: a word before the point, and 224 bits after it. */
    private static final int[] TURNS_PER_RADIAN = {
        0, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea
    };

    /** How many of those words a window of 96 bits can touch. */
    private static final int WINDOW_WORDS = 4;

    /** Taylor's series after their first terms, the highest power first. Up to π/4 they are off by 2^-28 at most. */
    private static final double[] SINE = {1.0 / 362_880, -1.0 / 5040, 1.0 / 120, -1.0 / 6};

    private static final double[] COSINE = {-1.0 / 3_628_800, 1.0 / 40_320, -1.0 / 720, 1.0 / 24, -1.0 / 2};

    private final Emitter emit;
    private final Integers ints;
    private final Longs longs;
    private final Conditions conditions;
    private final Floats floats;

    Elementary(Units units, Floats floats) {
        this.emit = units.emit();
        this.ints = units.ints();
        this.longs = units.longs();
        this.conditions = units.conditions();
        this.floats = floats;
    }

    private long times(long source, double factor) {
        return emit.op(Op.V_MUL_F32, SINGLE.constant(factor), source);
    }

    private long fma(long a, long b, long addend) {
        return emit.op(Op.V_FMA_F32, a, b, addend);
    }

    /**
     * {@code 2^(source * factor)}. The whole part of the exponent goes to {@code v_ldexp}, which unlike {@code v_exp}
     * gives subnormals, and the product is taken in two parts so that the fraction keeps its digits.
     */
    long power(long source, double factor) {
        long bound = SINGLE.constant(256);
        long tooLarge =
                conditions.vectorCompare(Op.V_CMP_F32, Relation.GREATER, floats.absolute(source, SINGLE), bound);
        long whole = emit.op(Op.V_RNDNE_F32, times(source, factor));
        long fraction = fma(source, SINGLE.constant(factor), whole ^ NEGATED);
        if (factor != 1) {
            fraction = fma(source, SINGLE.constant(factor - (float) factor), fraction);
        }
        long scaled = emit.op(Op.V_EXP_F32, conditions.select(tooLarge, ZERO, fraction));
        return emit.op(Op.V_LDEXP_F32, scaled, emit.op(Op.V_CVT_I32_F32, whole));
    }

    /**
     * {@code log2(source) * factor}. {@code v_log} takes a subnormal for zero, so one is scaled up first. Unless an
     * estimate will do, the factor comes in two parts, both positive so that an infinite logarithm stays so.
     */
    long logarithm(long source, double factor, boolean estimate) {
        long tiny = conditions.vectorCompare(Op.V_CMP_F32, Relation.LESS, source, SINGLE.constant(Float.MIN_NORMAL));
        long scaled = emit.op(Op.V_LDEXP_F32, source, conditions.select(tiny, word(Float.SIZE), ZERO));
        long binary = emit.op(Op.V_LOG_F32, scaled);
        long rest = conditions.select(tiny, SINGLE.constant(-Float.SIZE * factor), ZERO);
        if (factor == 1 || estimate) {
            return fma(binary, SINGLE.constant(factor), rest);
        }
        float head = (float) factor < factor ? (float) factor : Math.nextDown((float) factor);
        return fma(binary, SINGLE.constant(head), fma(binary, SINGLE.constant(factor - head), rest));
    }

    /** The hardware's sine or cosine. It counts in turns, and the product that gives them is rounded. */
    long estimate(Op op, long radians) {
        return emit.op(op, times(radians, 0.5 / Math.PI));
    }

    /**
     * The sine or cosine of any float, given without modifiers. The angle is taken apart into a number of right angles
     * and a rest of at most π/4. The number picks the series for the rest, and the sign.
     */
    long sine(long radians, boolean cosine) {
        long magnitude = ints.and(radians, word(Integer.MAX_VALUE));
        Words turns = fractionOfTurn(magnitude);
        long small = conditions.compare(Relation.LESS, false, magnitude, SINGLE.constant(0.5));
        long rest = conditions.select(small, magnitude, pastRightAngle(turns));

        // The top two bits count right angles, rounded to the nearest. The cosine is one right angle ahead.
        long angles = ints.add(conditions.select(small, ZERO, turns.high()), word(cosine ? 3 << 29 : 1 << 29));
        long odd = conditions.isNonZero(ints.and(angles, word(1 << 30)));
        long sign = ints.and(cosine ? angles : ints.xor(angles, radians), word(Integer.MIN_VALUE));

        long square = emit.op(Op.V_MUL_F32, rest, rest);
        long ofSine = fma(rest, emit.op(Op.V_MUL_F32, square, series(SINE, square)), rest);
        long ofCosine = fma(square, series(COSINE, square), SINGLE.constant(1));
        long nanUnlessFinite = fma(magnitude, ZERO, conditions.select(odd, ofCosine, ofSine));
        return ints.xor(nanUnlessFinite, sign);
    }

    private long series(double[] coefficients, long square) {
        long sum = SINGLE.constant(coefficients[0]);
        for (int i = 1; i < coefficients.length; i++) {
            sum = fma(square, sum, SINGLE.constant(coefficients[i]));
        }
        return sum;
    }

    /**
     * The first 64 bits after the point of {@code magnitude / 2π}, for a magnitude from one half, as Payne and Hanek
     * do it. The float is a 24-bit integer times a power of two. Digits of 1 / 2π that this power moves before the
     * point only add whole turns, and the next 96 are enough.
     */
    private Words fractionOfTurn(long magnitude) {
        long significand = ints.or(ints.and(magnitude, word((1 << FRACTION_BITS) - 1)), word(1 << FRACTION_BITS));
        long exponent = ints.shiftRight(magnitude, word(FRACTION_BITS), false);
        long lastSkipped = ints.add(exponent, word(Integer.SIZE - 1 - EXPONENT_BIAS - FRACTION_BITS));

        long[] digits = new long[WINDOW_WORDS];
        Arrays.setAll(digits, i -> word(TURNS_PER_RADIAN[i]));
        for (int first = 1; first + WINDOW_WORDS <= TURNS_PER_RADIAN.length; first++) {
            long later = conditions.compare(Relation.GREATER, true, lastSkipped, word(Integer.SIZE * first - 1));
            for (int i = 0; i < WINDOW_WORDS; i++) {
                digits[i] = conditions.select(later, word(TURNS_PER_RADIAN[first + i]), digits[i]);
            }
        }
        long shift = ints.xor(lastSkipped, Operands.ALL_ONES);
        long[] window = new long[WINDOW_WORDS - 1];
        Arrays.setAll(window, i -> emit.op(Op.V_ALIGNBIT_B32, digits[i], digits[i + 1], shift));

        Words carried = Words.unsigned(ints.multiplyHigh(significand, window[2], false));
        return longs.add(longs.multiply(Words.unsigned(significand), new Words(window[1], window[0])), carried);
    }

    /** The signed distance from the nearest right angle, in radians. */
    private long pastRightAngle(Words turns) {
        Words quarter = longs.shiftLeft(turns, word(2));
        long fixed = emit.op(
                Op.V_FMA_F64,
                emit.op(Op.V_CVT_F64_I32, quarter.high()),
                Precision.DOUBLE.constant(0x1p32),
                emit.op(Op.V_CVT_F64_U32, quarter.low()));
        Words unit = Words.constant(Double.doubleToRawLongBits(Math.PI * 0x1p-65));
        return emit.op(Op.V_CVT_F32_F64, emit.op(Op.V_MUL_F64, fixed, floats.source(unit, Precision.DOUBLE)));
    }
}
