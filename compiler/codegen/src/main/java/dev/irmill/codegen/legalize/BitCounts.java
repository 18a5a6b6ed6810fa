package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;

/**
 * Counts and reverses bits. An odd width is widened and a wide one is halved, to widths that the target may have an
 * instruction for. What it has none for is done on all fields of a word at once.
 */
final class BitCounts {
    private BitCounts() {}

    /** The width to work in: a power of two, and at least that of a register. */
    private static int rounded(int width) {
        return Math.max(Integer.SIZE, Integer.highestOneBit(2 * width - 1));
    }

    /** The mask of every other field of this many bits, starting with the lowest. */
    private static Constant alternating(Type type, int field) {
        return Emitter.number(type, Long.divideUnsigned(-1L, (1L << field) + 1));
    }

    private static Value low(Emitter emit, Value value) {
        return emit.resize(value, value.type().scalarBits() / 2, false);
    }

    private static Value high(Emitter emit, Value value) {
        int half = value.type().scalarBits() / 2;
        return emit.resize(emit.lshr(value, half), half, false);
    }

    /** For {@code bswap} and {@code bitreverse}. */
    static Value reverse(Emitter emit, Intrinsic intrinsic, Value value) {
        Type type = value.type();
        int width = type.scalarBits();
        int rounded = rounded(width);
        if (width != rounded) {
            Value reversed = emit.intrinsic(intrinsic, emit.resize(value, rounded, false));
            return emit.unsigned(emit.lshr(reversed, rounded - width), type);
        }
        if (width > Long.SIZE) {
            Value upper = emit.unsigned(emit.intrinsic(intrinsic, low(emit, value)), type);
            return emit.or(
                    emit.shl(upper, width / 2), emit.unsigned(emit.intrinsic(intrinsic, high(emit, value)), type));
        }
        boolean bytes = intrinsic == Intrinsic.BSWAP;
        Value result = bytes ? value : emit.intrinsic(Intrinsic.BSWAP, value);
        for (int field = bytes ? Byte.SIZE : 1; field < (bytes ? width : Byte.SIZE); field *= 2) {
            Constant mask = alternating(type, field);
            result = emit.or(emit.shl(emit.and(result, mask), field), emit.and(emit.lshr(result, field), mask));
        }
        return result;
    }

    static Value population(Emitter emit, Value value) {
        Type type = value.type();
        int width = type.scalarBits();
        if (width != rounded(width)) {
            return emit.unsigned(emit.intrinsic(Intrinsic.CTPOP, emit.resize(value, rounded(width), false)), type);
        }
        if (width > Long.SIZE) {
            Value lower = emit.intrinsic(Intrinsic.CTPOP, low(emit, value));
            return emit.unsigned(emit.add(lower, emit.intrinsic(Intrinsic.CTPOP, high(emit, value))), type);
        }
        Value pairs = emit.sub(value, emit.and(emit.lshr(value, 1), alternating(type, 1)));
        Value nibbles =
                emit.add(emit.and(pairs, alternating(type, 2)), emit.and(emit.lshr(pairs, 2), alternating(type, 2)));
        Value bytes = emit.and(emit.add(nibbles, emit.lshr(nibbles, 4)), alternating(type, 4));
        return emit.lshr(emit.mul(bytes, Emitter.number(type, 0x0101010101010101L)), width - Byte.SIZE);
    }

    /** The width for 0. */
    static Value leadingZeros(Emitter emit, Value value) {
        Type type = value.type();
        int width = type.scalarBits();
        int rounded = rounded(width);
        if (width != rounded) {
            Value count = count(emit, Intrinsic.CTLZ, emit.resize(value, rounded, false));
            return emit.unsigned(emit.add(count, width - rounded), type);
        }
        if (width > Long.SIZE) {
            return emit.unsigned(countInHalves(emit, Intrinsic.CTLZ, high(emit, value), low(emit, value)), type);
        }
        Value smeared = value;
        for (int shift = 1; shift < width; shift *= 2) {
            smeared = emit.or(smeared, emit.lshr(smeared, shift));
        }
        return emit.intrinsic(Intrinsic.CTPOP, emit.not(smeared));
    }

    /** The width for 0. */
    static Value trailingZeros(Emitter emit, Value value) {
        Type type = value.type();
        int width = type.scalarBits();
        if (width != rounded(width)) {
            Value wide = emit.resize(value, rounded(width), false);
            Value stopped = emit.or(wide, Emitter.number(wide.type(), BigInteger.ONE.shiftLeft(width)));
            return emit.unsigned(emit.intrinsic(Intrinsic.CTTZ, stopped, emit.types.bool(true)), type);
        }
        if (width > Long.SIZE) {
            return emit.unsigned(countInHalves(emit, Intrinsic.CTTZ, low(emit, value), high(emit, value)), type);
        }
        return emit.intrinsic(Intrinsic.CTPOP, emit.and(emit.not(value), emit.add(value, -1)));
    }

    private static Value countInHalves(Emitter emit, Intrinsic intrinsic, Value first, Value second) {
        Value beyond = emit.add(count(emit, intrinsic, second), first.type().scalarBits());
        return emit.select(emit.compare(Predicate.EQ, first, 0), beyond, count(emit, intrinsic, first));
    }

    private static Value count(Emitter emit, Intrinsic intrinsic, Value value) {
        return emit.intrinsic(intrinsic, value, emit.types.bool(false));
    }
}
