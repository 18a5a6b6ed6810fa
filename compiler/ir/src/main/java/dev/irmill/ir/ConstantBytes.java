package dev.irmill.ir;

/** An array of {@code i8} whose elements are all numbers, and not all zero. */
public final class ConstantBytes extends Constant {
    private final byte[] bytes;

    ConstantBytes(ArrayType type, byte[] bytes) {
        super(type);
        this.bytes = bytes;
    }

    /** The contents themselves, not a copy: callers must not change them. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public ConstantInt element(long index) {
        return type().types().i8().constant(bytes[Math.toIntExact(index)]);
    }
}
