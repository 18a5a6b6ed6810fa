package dev.irmill.ir.interp;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.fp.FloatValue;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An integer, a floating-point number or a pointer, as its bits, some of which may be open: free to be either value.
 *
 * <p>Beyond 64 bits, either all bits are open or none is. A value that has a region is exactly an address in or near
 * that region, even if its bits are open because the region may lie anywhere.
 */
public final class Scalar implements Datum {
    /** From the most to the least defined. */
    enum Kind {
        EXACT,
        /** Its open bits are one fixed choice. */
        OPEN,
        /** The same, but they are not all clear. */
        NON_ZERO,
        /** A floating-point number that is close to its bits. */
        APPROXIMATE,
        /** Its open bits are chosen anew at each use. */
        UNDEF,
        POISON
    }

    public static final Scalar POISON = new Scalar(Kind.POISON, 0, null, -1, null);
    public static final Scalar UNDEF = new Scalar(Kind.UNDEF, 0, null, -1, null);
    static final Scalar ANY = new Scalar(Kind.OPEN, 0, null, -1, null);
    static final Scalar ZERO = new Scalar(Kind.EXACT, 0, null, 0, null);
    static final Scalar ONE = new Scalar(Kind.EXACT, 1, null, 0, null);

    final Kind kind;
    final long bits;
    final long open;
    final @Nullable Region region;
    private final @Nullable BigInteger beyondLong;

    private Scalar(Kind kind, long bits, @Nullable BigInteger beyondLong, long open, @Nullable Region region) {
        this.kind = kind;
        this.bits = bits;
        this.beyondLong = beyondLong;
        this.open = open;
        this.region = region;
    }

    /** The value with these bits, which must be zero above the type's width. */
    public static Scalar of(long bits) {
        return new Scalar(Kind.EXACT, bits, null, 0, null);
    }

    /** The value with these bits, given as a number that is not negative. */
    public static Scalar of(BigInteger bits) {
        return new Scalar(Kind.EXACT, bits.longValue(), bits.bitLength() > Long.SIZE ? bits : null, 0, null);
    }

    public static Scalar of(boolean value) {
        return value ? ONE : ZERO;
    }

    public static Scalar of(FloatValue value) {
        return value.high() == 0 ? of(value.low()) : of(value.bits());
    }

    /** A number modulo 2 to the width. */
    public static Scalar wrap(BigInteger number, int width) {
        return of(number.and(BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE)));
    }

    static Scalar address(long bits, long open, Region region) {
        return new Scalar(open == 0 ? Kind.EXACT : Kind.OPEN, bits, null, open, region);
    }

    static Scalar partly(long bits, long open, boolean undef) {
        return open == 0 ? of(bits) : new Scalar(undef ? Kind.UNDEF : Kind.OPEN, bits, null, open, null);
    }

    static Scalar nonZero(long bits, long open) {
        return new Scalar(Kind.NON_ZERO, bits, null, open, null);
    }

    /** Any value at all, as the result of an operation on these two. */
    static Scalar anyOf(Scalar left, Scalar right) {
        return left.isUndef() || right.isUndef() ? UNDEF : ANY;
    }

    static long mask(int width) {
        return width >= Long.SIZE ? -1L : (1L << width) - 1;
    }

    Scalar approximately() {
        return new Scalar(Kind.APPROXIMATE, bits, beyondLong, -1, null);
    }

    /** A value that covers this one and the other. */
    Scalar join(Scalar other, int width) {
        if (isPoison() || other.isPoison()) {
            return POISON;
        }
        boolean sameBits = bits == other.bits && Objects.equals(beyondLong, other.beyondLong);
        if (sameBits && open == other.open && kind == other.kind && region == other.region) {
            return this;
        }
        if (width > Long.SIZE) {
            return anyOf(this, other);
        }
        return partly(bits, open | other.open | (bits ^ other.bits), isUndef() || other.isUndef());
    }

    public boolean isPoison() {
        return kind == Kind.POISON;
    }

    public boolean isUndef() {
        return kind == Kind.UNDEF;
    }

    /** Whether every bit is known. */
    public boolean isExact() {
        return kind == Kind.EXACT;
    }

    /** The low 64 bits. */
    public long bits() {
        return bits;
    }

    public BigInteger unsigned() {
        if (beyondLong != null) {
            return beyondLong;
        }
        return bits >= 0
                ? BigInteger.valueOf(bits)
                : BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1);
    }

    public BigInteger signed(int width) {
        BigInteger value = unsigned();
        return value.testBit(width - 1) ? value.subtract(BigInteger.ONE.shiftLeft(width)) : value;
    }

    /** The bits sign-extended from a width of at most 64, or the low 64 of a wider value. */
    long signedBits(int width) {
        int spare = Math.max(0, Long.SIZE - width);
        return (bits << spare) >> spare;
    }

    public FloatValue asFloat(FloatFormat format) {
        return beyondLong == null ? new FloatValue(format, bits, 0) : FloatValue.fromBits(format, beyondLong);
    }

    /** The bits of a value on which the run's course depends, such as a branch's condition. */
    long decide(String what) {
        if (kind == Kind.POISON || kind == Kind.UNDEF) {
            throw Halt.undefined(what + " is " + (isPoison() ? "poison" : "undef"));
        }
        if (kind != Kind.EXACT) {
            throw Halt.undetermined(what + " is left open");
        }
        return beyondLong == null ? bits : -1;
    }

    /** Whether this is one of the values that the other stands for. */
    public boolean isAmong(Scalar other, int width) {
        if (other.isPoison() || isPoison() || (isUndef() && !other.isUndef())) {
            return other.isPoison();
        }
        if (width > Long.SIZE) {
            return other.open != 0 || (open == 0 && unsigned().equals(other.unsigned()));
        }
        if (other.kind == Kind.NON_ZERO && bits == 0) {
            return false;
        }
        return ((open | (bits ^ other.bits)) & ~other.open & mask(width)) == 0;
    }

    @Override
    public String toString() {
        if (region != null) {
            return "&" + region + "+" + (bits - region.address);
        }
        String digits = "0x" + unsigned().toString(16);
        return switch (kind) {
            case POISON -> "poison";
            case EXACT -> digits;
            case APPROXIMATE -> "about " + digits;
            default -> {
                String word = isUndef() ? "undef" : "any";
                yield open == -1 ? word : digits + " with " + word + " bits 0x" + Long.toHexString(open);
            }
        };
    }
}
