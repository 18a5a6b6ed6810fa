package dev.irmill.ir;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An integer type of any width. It owns the constants of that width. */
public final class IntType extends Type {
    private static final int FIRST_CAPACITY = 64;

    private final int width;
    private final Map<BigInteger, ConstantInt> beyondLong = new HashMap<>();

    /** An open-addressed table, read without the lock: a reader that misses takes the lock and looks again. */
    private @Nullable ConstantInt[] table = new ConstantInt[FIRST_CAPACITY];

    private int tableSize;

    IntType(Types types, int width) {
        super(types, Kind.INT);
        this.width = width;
    }

    public int width() {
        return width;
    }

    /** The low {@code width} bits set; all 64 for wider types. */
    public long mask() {
        return width >= Long.SIZE ? -1L : (1L << width) - 1;
    }

    @Override
    public int scalarBits() {
        return width;
    }

    @Override
    public ConstantInt zero() {
        return constant(0);
    }

    /** The constant with this value, truncated or sign-extended to the type's width. */
    public ConstantInt constant(long value) {
        int spare = Math.max(0, Long.SIZE - width);
        long signed = (value << spare) >> spare;
        @Nullable ConstantInt[] slots = table;
        ConstantInt found = slots[slotOf(slots, signed)];
        return found != null && found.signed() == signed ? found : add(signed);
    }

    /** The constant with this value modulo 2 to the type's width. */
    public ConstantInt constant(BigInteger value) {
        if (width <= Long.SIZE || value.bitLength() < Long.SIZE) {
            return constant(value.longValue());
        }
        BigInteger signed = value.bitLength() < width ? value : wrap(value);
        if (signed.bitLength() < Long.SIZE) {
            return constant(signed.longValue());
        }
        synchronized (this) {
            return beyondLong.computeIfAbsent(signed, big -> new ConstantInt(this, big.longValue(), big));
        }
    }

    private BigInteger wrap(BigInteger value) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(width);
        BigInteger low = value.and(modulus.subtract(BigInteger.ONE));
        return low.testBit(width - 1) ? low.subtract(modulus) : low;
    }

    private synchronized ConstantInt add(long signed) {
        int slot = slotOf(table, signed);
        ConstantInt found = table[slot];
        if (found != null) {
            return found;
        }
        ConstantInt created = new ConstantInt(this, signed, null);
        table[slot] = created;
        tableSize++;
        if (tableSize * 2 > table.length) {
            grow();
        }
        return created;
    }

    private void grow() {
        @Nullable ConstantInt[] larger = new ConstantInt[table.length * 4];
        for (ConstantInt constant : table) {
            if (constant != null) {
                larger[slotOf(larger, constant.signed())] = constant;
            }
        }
        table = larger;
    }

    private static int slotOf(@Nullable ConstantInt[] slots, long signed) {
        int last = slots.length - 1;
        int slot = (int) ((signed * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(last));
        while (true) {
            ConstantInt there = slots[slot];
            if (there == null || there.signed() == signed) {
                return slot;
            }
            slot = (slot + 1) & last;
        }
    }

    @Override
    public String toString() {
        return "i" + width;
    }
}
