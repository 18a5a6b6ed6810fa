package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.Operand;

/** Arithmetic on integers of one or two words. */
final class Longs {
    private final Emitter emit;
    private final KnownBits known;
    private final Integers ints;

    Longs(Emitter emit, KnownBits known, Integers ints) {
        this.emit = emit;
        this.known = known;
        this.ints = ints;
    }

    Words add(Words a, Words b) {
        if (!a.isWide() || (known.largest(a.low()) + known.largest(b.low())) >>> Integer.SIZE == 0) {
            return a.zip(b, ints::add);
        }
        if (a.isConstant() && b.isConstant()) {
            return Words.constant(a.bits() + b.bits());
        }
        boolean vector = emit.isVector(a) || emit.isVector(b);
        if (vector && emit.has(Op.V_LSHL_ADD_U64)) {
            // Where this exists, a carry takes two idle slots on its way from one instruction to the next.
            return Words.split(emit.op(Op.V_LSHL_ADD_U64, emit.wide(a), ZERO, emit.wide(b)));
        }
        return vector
                ? vectorChain(Op.V_ADD_CO_U32, Op.V_ADD_CO_CI_U32, a, b)
                : scalarChain(Op.S_ADD_U32, Op.S_ADDC_U32, a, b);
    }

    Words subtract(Words a, Words b) {
        if (!a.isWide() || b.low() == ZERO) {
            return a.zip(b, ints::subtract);
        }
        boolean vector = emit.isVector(a) || emit.isVector(b);
        return vector
                ? vectorChain(Op.V_SUB_CO_U32, Op.V_SUB_CO_CI_U32, a, b)
                : scalarChain(Op.S_SUB_U32, Op.S_SUBB_U32, a, b);
    }

    private Words vectorChain(Op first, Op second, Words a, Words b) {
        Words low = emit.withCarry(first, a.low(), b.low());
        return new Words(low.low(), emit.op(second, a.high(), b.high(), low.high()));
    }

    private Words scalarChain(Op first, Op second, Words a, Words b) {
        long[] sources = {a.low(), a.high(), b.low(), b.high()};
        return emit.once(
                second,
                sources,
                () -> new Words(emit.here(first, a.low(), b.low()), emit.here(second, a.high(), b.high())));
    }

    /** The value if the sign word is zero, and its negative if that is all ones. */
    Words negateIf(Words a, long sign) {
        return subtract(a.map(half -> ints.xor(half, sign)), a.map(half -> sign));
    }

    Words multiply(Words a, Words b) {
        if (a.isWide() && b.isConstant() && Long.bitCount(b.bits()) == 1) {
            return shiftLeft(a, word(Long.numberOfTrailingZeros(b.bits())));
        }
        long low = ints.multiply(a.low(), b.low());
        if (!a.isWide()) {
            return Words.of(low);
        }
        if ((a.high() != ZERO || b.high() != ZERO) && known.isSignExtended(a) && known.isSignExtended(b)) {
            return new Words(low, ints.multiplyHigh(a.low(), b.low(), true));
        }
        long across = ints.add(ints.multiply(a.low(), b.high()), ints.multiply(a.high(), b.low()));
        return new Words(low, ints.add(across, ints.multiplyHigh(a.low(), b.low(), false)));
    }

    /** {@code a * b + c}, in one instruction if the factors are extended words and either is in a VGPR. */
    Words multiplyAdd(Words a, Words b, Words c) {
        boolean unsigned = a.high() == ZERO && b.high() == ZERO;
        boolean fused = c.isWide() && (emit.isVector(a) || emit.isVector(b)) && a.low() != ZERO && b.low() != ZERO;
        if (fused && (unsigned || (known.isSignExtended(a) && known.isSignExtended(b)))) {
            return Words.split(emit.op(unsigned ? Op.V_MAD_U64_U32 : Op.V_MAD_I64_I32, a.low(), b.low(), emit.wide(c)));
        }
        return add(c, multiply(a, b));
    }

    /** The upper half of the product. */
    Words multiplyHigh(Words a, Words b, boolean signed) {
        if (!a.isWide()) {
            return Words.of(ints.multiplyHigh(a.low(), b.low(), signed));
        }
        Words first = product(a.high(), b.low(), ints.multiplyHigh(a.low(), b.low(), false));
        Words second = product(a.low(), b.high(), first.low());
        Words result = add(product(a.high(), b.high(), first.high()), Words.unsigned(second.high()));
        if (signed) {
            result = subtract(result, b.map(half -> ints.and(half, ints.sign(a.high()))));
            result = subtract(result, a.map(half -> ints.and(half, ints.sign(b.high()))));
        }
        return result;
    }

    private Words product(long a, long b, long addend) {
        return multiplyAdd(Words.unsigned(a), Words.unsigned(b), Words.unsigned(addend));
    }

    Words shiftLeft(Words a, long amount) {
        if (!a.isWide() || amount == ZERO) {
            return a.map(half -> ints.shiftLeft(half, amount));
        }
        if (!Operand.isImmediate(amount)) {
            return shift(Op.S_LSHL_B64, Op.V_LSHLREV_B64, a, amount);
        }
        int count = Operands.value(amount) & (Long.SIZE - 1);
        if (count >= Integer.SIZE) {
            return new Words(ZERO, ints.shiftLeft(a.low(), word(count - Integer.SIZE)));
        }
        if (!emit.isVector(a) && !Operand.isImmediate(a.high())) {
            return shift(Op.S_LSHL_B64, Op.V_LSHLREV_B64, a, amount);
        }
        return new Words(ints.shiftLeft(a.low(), amount), ints.funnelRight(a.high(), a.low(), Integer.SIZE - count));
    }

    Words shiftRight(Words a, long amount, boolean signed) {
        if (!a.isWide() || amount == ZERO) {
            return a.map(half -> ints.shiftRight(half, amount, signed));
        }
        int count = Operands.value(amount) & (Long.SIZE - 1);
        if (Operand.isImmediate(amount) && count >= Integer.SIZE) {
            long low = ints.shiftRight(a.high(), word(count - Integer.SIZE), signed);
            return new Words(low, signed ? ints.sign(low) : ZERO);
        }
        if (Operand.isImmediate(amount) && (emit.isVector(a) || Operand.isImmediate(a.high()))) {
            return new Words(ints.funnelRight(a.high(), a.low(), count), ints.shiftRight(a.high(), amount, signed));
        }
        return signed
                ? shift(Op.S_ASHR_I64, Op.V_ASHRREV_I64, a, amount)
                : shift(Op.S_LSHR_B64, Op.V_LSHRREV_B64, a, amount);
    }

    private Words shift(Op scalar, Op vector, Words a, long amount) {
        boolean inVgprs = emit.isVector(a) || emit.isVector(amount);
        return Words.split(inVgprs ? emit.op(vector, amount, emit.wide(a)) : emit.op(scalar, emit.wide(a), amount));
    }

    /** An integer of so many bits, extended to fill its words. */
    Words extend(Words a, int bits, boolean signed) {
        return a.withTop(ints.extend(a.top(), a.isWide() ? bits - Integer.SIZE : bits, signed));
    }

    /** An integer truncated or extended from one width to another. */
    Words resize(Words a, int from, int to, boolean signed) {
        Words full = to > from ? extend(a, from, signed) : a;
        if (to <= Integer.SIZE) {
            return Words.of(full.low());
        }
        return full.isWide() ? full : new Words(full.low(), signed ? ints.sign(full.low()) : ZERO);
    }
}
