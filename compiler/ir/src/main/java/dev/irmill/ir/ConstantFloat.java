package dev.irmill.ir;

/** A floating-point constant, held as its encoding. {@link FloatType#fromBits} makes one. */
public final class ConstantFloat extends Constant {
    private final long low;
    private final long high;

    ConstantFloat(FloatType type, long low, long high) {
        super(type);
        this.low = low;
        this.high = high;
    }

    public FloatFormat format() {
        return ((FloatType) type()).format();
    }

    /** The low 64 bits of the encoding, zero-extended: for {@code x86_fp80}, the significand. */
    public long lowBits() {
        return low;
    }

    /** The bits above the low 64: for {@code x86_fp80}, sign and exponent. */
    public long highBits() {
        return high;
    }

    @Override
    public boolean isZero() {
        return (low | high) == 0;
    }
}
