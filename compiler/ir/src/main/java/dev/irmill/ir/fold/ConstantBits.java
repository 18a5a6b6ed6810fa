package dev.irmill.ir.fold;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Converts between numbers, or vectors of numbers, and their bits. */
public final class ConstantBits {
    private ConstantBits() {}

    /** The encoding of a scalar number, unsigned; null for anything else. */
    public static @Nullable BigInteger of(Constant scalar) {
        if (scalar instanceof ConstantInt number) {
            return number.bigUnsigned();
        }
        if (scalar instanceof ConstantFloat number && number.format() != FloatFormat.PPC_FP128) {
            ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
            return new BigInteger(
                    1,
                    bytes.putLong(number.highBits()).putLong(number.lowBits()).array());
        }
        return null;
    }

    /** The integer or floating-point number whose encoding is the low bits of these. */
    public static @Nullable Constant to(Type scalar, BigInteger bits) {
        if (scalar instanceof FloatType type && type.format() != FloatFormat.PPC_FP128) {
            return type.fromBits(bits.longValue(), bits.shiftRight(Long.SIZE).longValue());
        }
        return scalar instanceof IntType type ? type.constant(bits) : null;
    }

    /** The number of at most 64 bits with this encoding. */
    static Constant to(Type scalar, long bits) {
        return scalar instanceof FloatType type ? type.fromBits(bits, 0) : ((IntType) scalar).constant(bits);
    }

    /** The encoding of a number of at most 64 bits. */
    static long narrow(Constant number) {
        return number instanceof ConstantFloat real ? real.lowBits() : ((ConstantInt) number).unsigned();
    }

    static boolean isNarrowNumber(Constant value) {
        return (value instanceof ConstantInt || value instanceof ConstantFloat)
                && value.type().scalarBits() <= Long.SIZE;
    }

    static @Nullable Constant bitcast(Constant value, Type type, DataLayout layout) {
        if (type.scalarBits() == 0 || value.type().scalarBits() == 0) {
            return null;
        }
        if (value.isZero()) {
            return type.zero();
        }
        if (!type.isVector() && isNarrowNumber(value)) {
            return to(type, narrow(value));
        }
        Constant splat = value.splatValue();
        if (splat != null && type.scalarBits() == value.type().scalarBits() && isNarrowNumber(splat)) {
            return Constants.splat(type, to(type.scalar(), narrow(splat)));
        }
        if (value.type().elementCount() > Lanes.MOST || value.type().isScalable()) {
            return null;
        }
        if (!type.isVector()) {
            return gather(value, type, 0, layout);
        }
        return AggregateFolds.generate(type, lane -> {
            long position = layout.isBigEndian() ? type.elementCount() - 1 - lane : lane;
            return gather(value, type.scalar(), position * type.scalarBits(), layout);
        });
    }

    /** The scalar made of a value's bits from this position on. Undef and poison beside defined bits become zero. */
    private static @Nullable Constant gather(Constant value, Type scalar, long start, DataLayout layout) {
        int width = value.type().scalarBits();
        long count = value.type().elementCount();
        BigInteger bits = BigInteger.ZERO;
        boolean allUndef = true;
        boolean allPoison = true;
        for (long at = start / width; at * width < start + scalar.scalarBits(); at++) {
            Constant lane = count == 0 ? value : value.element(layout.isBigEndian() ? count - 1 - at : at);
            allPoison &= lane instanceof Poison;
            if (lane != null && lane.isUndefOrPoison()) {
                continue;
            }
            BigInteger part = lane == null ? null : of(lane);
            if (part == null) {
                return null;
            }
            bits = bits.or(part.shiftLeft((int) (at * width - start)));
            allUndef = false;
        }
        if (allPoison) {
            return scalar.poison();
        }
        return allUndef ? scalar.undef() : to(scalar, bits);
    }
}
