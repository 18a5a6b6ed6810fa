package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ALL_ONES;
import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.value;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.codegen.mir.Operand;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Arithmetic on 32-bit words, with the folding that the halves of wider values need. */
final class Integers {
    private static final int FAST_MULTIPLY_BITS = 24;
    private static final int SIGN = Integer.SIZE - 1;

    private final Emitter emit;
    private final KnownBits known;

    Integers(Emitter emit, KnownBits known) {
        this.emit = emit;
        this.known = known;
    }

    private long binary(Op scalar, Op vector, IntBinaryOperator fold, long a, long b) {
        if (Operand.isImmediate(a) && Operand.isImmediate(b)) {
            return word(fold.applyAsInt(value(a), value(b)));
        }
        if (!emit.isVector(a) && !emit.isVector(b)) {
            return emit.op(scalar, a, b);
        }
        // Only the first source of the short encoding can be anything but a VGPR.
        boolean reversed = vector.mnemonic().contains("rev_") || (vector.commutes() && !emit.isVector(b));
        return reversed ? emit.op(vector, b, a) : emit.op(vector, a, b);
    }

    private long unary(Op scalar, Op vector, IntUnaryOperator fold, long a) {
        return Operand.isImmediate(a)
                ? word(fold.applyAsInt(value(a)))
                : emit.op(emit.isVector(a) ? vector : scalar, a);
    }

    long add(long a, long b) {
        if (a == ZERO || b == ZERO) {
            return a == ZERO ? b : a;
        }
        long sum = binary(Op.S_ADD_U32, Op.V_ADD_NC_U32, Integer::sum, a, b);
        known.noteTrailingZeros(sum, Math.min(known.trailingZeros(a), known.trailingZeros(b)));
        return known.noteAtMost(sum, known.largest(a) + known.largest(b));
    }

    long subtract(long a, long b) {
        if (Operand.isImmediate(b)) {
            return add(a, word(-value(b)));
        }
        return binary(Op.S_SUB_U32, Op.V_SUB_NC_U32, (x, y) -> x - y, a, b);
    }

    long multiply(long a, long b) {
        if (Operand.isImmediate(a) && !Operand.isImmediate(b)) {
            return multiply(b, a);
        }
        if (Operand.isImmediate(b) && Integer.bitCount(value(b)) <= 1) {
            return b == ZERO ? ZERO : shiftLeft(a, word(Integer.numberOfTrailingZeros(value(b))));
        }
        // A full multiply takes four times as long as one of 24 bits.
        Op vector = Op.V_MUL_LO_U32;
        if (Math.max(known.unsignedWidth(a), known.unsignedWidth(b)) <= FAST_MULTIPLY_BITS) {
            vector = Op.V_MUL_U32_U24;
        } else if (Math.max(known.signedWidth(a), known.signedWidth(b)) <= FAST_MULTIPLY_BITS) {
            vector = Op.V_MUL_I32_I24;
        }
        long product = binary(Op.S_MUL_I32, vector, (x, y) -> x * y, a, b);
        known.noteTrailingZeros(product, known.trailingZeros(a) + known.trailingZeros(b));
        return known.noteAtMost(product, known.largest(a) * known.largest(b));
    }

    long multiplyHigh(long a, long b, boolean signed) {
        if (signed) {
            return binary(Op.S_MUL_HI_I32, Op.V_MUL_HI_I32, (x, y) -> (int) (((long) x * y) >> Integer.SIZE), a, b);
        }
        long bound = (known.largest(a) * known.largest(b)) >>> Integer.SIZE;
        if (bound == 0 || (Operand.isImmediate(a) && Operand.isImmediate(b))) {
            return word((int) bound);
        }
        return known.noteAtMost(
                emit.op(emit.isVector(a) || emit.isVector(b) ? Op.V_MUL_HI_U32 : Op.S_MUL_HI_U32, a, b), bound);
    }

    long and(long a, long b) {
        int bits = known.possible(a) & known.possible(b);
        if (bits == 0) {
            return ZERO;
        }
        if (Operand.isImmediate(b) && bits == known.possible(a)) {
            return a;
        }
        if (Operand.isImmediate(a) && bits == known.possible(b)) {
            return b;
        }
        return known.notePossible(binary(Op.S_AND_B32, Op.V_AND_B32, (x, y) -> x & y, a, b), bits);
    }

    long or(long a, long b) {
        if (a == ZERO || b == ALL_ONES) {
            return b;
        }
        if (b == ZERO || a == ALL_ONES) {
            return a;
        }
        return known.notePossible(
                binary(Op.S_OR_B32, Op.V_OR_B32, (x, y) -> x | y, a, b), known.possible(a) | known.possible(b));
    }

    long xor(long a, long b) {
        if (a == ZERO || b == ZERO) {
            return a == ZERO ? b : a;
        }
        return known.notePossible(
                binary(Op.S_XOR_B32, Op.V_XOR_B32, (x, y) -> x ^ y, a, b), known.possible(a) | known.possible(b));
    }

    long shiftLeft(long a, long amount) {
        if (a == ZERO || amount == ZERO) {
            return a;
        }
        long result = binary(Op.S_LSHL_B32, Op.V_LSHLREV_B32, (x, y) -> x << y, a, amount);
        return Operand.isImmediate(amount) ? known.notePossible(result, known.possible(a) << value(amount)) : result;
    }

    long shiftRight(long a, long amount, boolean signed) {
        if (a == ZERO || amount == ZERO) {
            return a;
        }
        int least = Operand.isImmediate(amount) ? value(amount) & SIGN : 0;
        if (signed && known.possible(a) < 0) {
            long result = binary(Op.S_ASHR_I32, Op.V_ASHRREV_I32, (x, y) -> x >> y, a, amount);
            if (least == SIGN) {
                known.noteSign(result, a);
            }
            return known.noteSignedWidth(result, Math.max(1, known.signedWidth(a) - least));
        }
        if (known.possible(a) >>> least == 0) {
            return ZERO;
        }
        long result = binary(Op.S_LSHR_B32, Op.V_LSHRREV_B32, (x, y) -> x >>> y, a, amount);
        return known.noteAtMost(result, known.largest(a) >>> least);
    }

    /** All ones if the word is negative, else zero. */
    long sign(long a) {
        return shiftRight(a, word(SIGN), true);
    }

    /** The low word of a pair that is shifted right by less than a word. */
    long funnelRight(long high, long low, int amount) {
        if (amount == 0) {
            return low;
        }
        if (high != ZERO && low != ZERO && (emit.isVector(high) || emit.isVector(low))) {
            return emit.op(Op.V_ALIGNBIT_B32, high, low, word(amount));
        }
        return or(shiftLeft(high, word(Integer.SIZE - amount)), shiftRight(low, word(amount), false));
    }

    long minimum(long a, long b, boolean signed) {
        if (signed) {
            return binary(Op.S_MIN_I32, Op.V_MIN_I32, Math::min, a, b);
        }
        long result = binary(Op.S_MIN_U32, Op.V_MIN_U32, (x, y) -> Integer.compareUnsigned(x, y) < 0 ? x : y, a, b);
        return known.noteAtMost(result, Math.min(known.largest(a), known.largest(b)));
    }

    long maximum(long a, long b, boolean signed) {
        if (signed) {
            return binary(Op.S_MAX_I32, Op.V_MAX_I32, Math::max, a, b);
        }
        return binary(Op.S_MAX_U32, Op.V_MAX_U32, (x, y) -> Integer.compareUnsigned(x, y) > 0 ? x : y, a, b);
    }

    /** The low bits of a word, extended to all of it. */
    long extend(long a, int bits, boolean signed) {
        if (bits >= Integer.SIZE || (signed && known.signedWidth(a) <= bits)) {
            return a;
        }
        if (!signed) {
            return and(a, word((1 << bits) - 1));
        }
        if (Operand.isImmediate(a)) {
            return word(value(a) << -bits >> -bits);
        }
        long result = emit.isVector(a)
                ? emit.op(Op.V_BFE_I32, a, ZERO, word(bits))
                : emit.op(Op.S_BFE_I32, a, word(bits << 16));
        return known.noteSignedWidth(result, bits);
    }

    long reverse(long a) {
        return unary(Op.S_BREV_B32, Op.V_BFREV_B32, Integer::reverse, a);
    }

    /** All ones if the word is zero. */
    long leadingZeros(long a) {
        return unary(Op.S_CLZ_I32_U32, Op.V_CLZ_I32_U32, x -> x == 0 ? -1 : Integer.numberOfLeadingZeros(x), a);
    }

    /** All ones if the word is zero. */
    long trailingZeros(long a) {
        return unary(Op.S_CTZ_I32_B32, Op.V_CTZ_I32_B32, x -> x == 0 ? -1 : Integer.numberOfTrailingZeros(x), a);
    }

    long addBitCount(long sum, long a) {
        return emit.isVector(a) ? emit.op(Op.V_BCNT_U32_B32, a, sum) : add(sum, emit.op(Op.S_BCNT1_I32_B32, a));
    }
}
