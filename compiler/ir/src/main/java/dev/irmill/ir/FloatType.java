package dev.irmill.ir;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A floating-point type. It owns the constants of its format. */
public final class FloatType extends Type {
    private record Bits(long low, long high) {}

    private final FloatFormat format;
    private final Map<Bits, ConstantFloat> constants = new ConcurrentHashMap<>();

    FloatType(Types types, FloatFormat format) {
        super(types, Kind.FLOAT);
        this.format = format;
    }

    public FloatFormat format() {
        return format;
    }

    @Override
    public int scalarBits() {
        return format.bits();
    }

    @Override
    public ConstantFloat zero() {
        return fromBits(0, 0);
    }

    /** The constant with this encoding. Bits beyond the format's are ignored. */
    public ConstantFloat fromBits(long low, long high) {
        int bits = format.bits();
        long keptLow = bits >= Long.SIZE ? low : low & ((1L << bits) - 1);
        long keptHigh = bits <= Long.SIZE ? 0 : high & (-1L >>> (2 * Long.SIZE - bits));
        return constants.computeIfAbsent(
                new Bits(keptLow, keptHigh), key -> new ConstantFloat(this, key.low(), key.high()));
    }

    @Override
    public String toString() {
        return format.keyword();
    }
}
