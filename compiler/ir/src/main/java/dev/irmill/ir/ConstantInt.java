package dev.irmill.ir;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** An integer constant. {@link IntType#constant} makes one. */
public final class ConstantInt extends Constant {
    private final long signed;
    private final @Nullable BigInteger beyondLong;

    ConstantInt(IntType type, long signed, @Nullable BigInteger beyondLong) {
        super(type);
        this.signed = signed;
        this.beyondLong = beyondLong;
    }

    public IntType intType() {
        return (IntType) type();
    }

    public int width() {
        return intType().width();
    }

    /** Whether {@link #signed()} is the whole value. Always so up to 64 bits. */
    public boolean fitsLong() {
        return beyondLong == null;
    }

    /** The value sign-extended to 64 bits (so {@code true} is -1), or the low 64 bits of a wider one. */
    public long signed() {
        return signed;
    }

    /** The value zero-extended to 64 bits, or the low 64 bits of a wider one. */
    public long unsigned() {
        return signed & intType().mask();
    }

    public BigInteger bigSigned() {
        return beyondLong != null ? beyondLong : BigInteger.valueOf(signed);
    }

    public BigInteger bigUnsigned() {
        BigInteger value = bigSigned();
        return value.signum() < 0 ? value.add(BigInteger.ONE.shiftLeft(width())) : value;
    }

    @Override
    public boolean isZero() {
        return signed == 0 && beyondLong == null;
    }

    public boolean isOne() {
        return unsigned() == 1 && beyondLong == null;
    }

    public boolean isAllOnes() {
        return signed == -1 && beyondLong == null;
    }

    public boolean isNegative() {
        return beyondLong != null ? beyondLong.signum() < 0 : signed < 0;
    }

    @Override
    public String toString() {
        return type() + " " + bigSigned();
    }
}
