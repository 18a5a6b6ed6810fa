package dev.irmill.ir.interp;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of one region in one run. Each has its bits, its open bits, a state and perhaps a provenance. */
final class Contents {
    static final byte UNDEF = 0;
    static final byte PLAIN = 1;
    static final byte POISON = 2;

    /** A byte of the caller's memory that this run has neither read nor written. */
    static final byte UNSEEN = 3;

    final byte[] bits;
    final byte[] open;
    final byte[] states;
    private @Nullable Region @Nullable [] regions;

    boolean alive = true;
    boolean writable = true;
    boolean written;
    private @Nullable Contents snapshot;

    Contents(int size, byte state) {
        bits = new byte[size];
        open = new byte[size];
        states = new byte[size];
        reset(state);
    }

    void reset(byte state) {
        Arrays.fill(bits, (byte) 0);
        Arrays.fill(open, (byte) (state == PLAIN ? 0 : -1));
        Arrays.fill(states, state);
        regions = null;
        snapshot = null;
    }

    /** A copy that later writes leave alone. */
    Contents snapshot() {
        if (snapshot == null || snapshot.alive != alive) {
            Contents copy = new Contents(bits.length, UNDEF);
            copy.copyFrom(this, 0, 0, bits.length);
            copy.alive = alive;
            snapshot = copy;
        }
        return snapshot;
    }

    void copyFrom(Contents source, int from, int to, int length) {
        snapshot = null;
        System.arraycopy(source.bits, from, bits, to, length);
        System.arraycopy(source.open, from, open, to, length);
        System.arraycopy(source.states, from, states, to, length);
        if (source.regions != null) {
            System.arraycopy(source.regions, from, regions(), to, length);
        } else if (regions != null) {
            Arrays.fill(regions, to, to + length, null);
        }
    }

    private @Nullable Region[] regions() {
        if (regions == null) {
            regions = new Region[bits.length];
        }
        return regions;
    }

    /** Writes a scalar. The bits by which a width falls short of whole bytes are unspecified, and written as zeros. */
    void write(int offset, Scalar value, int width, boolean bigEndian) {
        snapshot = null;
        int size = (width + Byte.SIZE - 1) / Byte.SIZE;
        BigInteger wide = width > Long.SIZE ? value.unsigned() : null;
        long openBits = value.open & Scalar.mask(width);
        for (int i = 0; i < size; i++) {
            int at = offset + (bigEndian ? size - 1 - i : i);
            int shift = i * Byte.SIZE;
            bits[at] = wide == null
                    ? (byte) (value.bits >>> shift)
                    : wide.shiftRight(shift).byteValue();
            open[at] = (byte) (wide == null ? openBits >>> shift : openBits == 0 ? 0 : -1);
            states[at] = value.isPoison() ? POISON : value.isUndef() && open[at] != 0 ? UNDEF : PLAIN;
            if (value.region != null || regions != null) {
                regions()[at] = value.region;
            }
        }
    }

    /** Reads a scalar. It is poison if any byte is, and has a provenance if all bytes agree on one. */
    Scalar read(int offset, int width, boolean bigEndian) {
        int size = (width + Byte.SIZE - 1) / Byte.SIZE;
        Region region = regions == null ? null : regions[offset];
        byte[] wide = new byte[width > Long.SIZE ? size : 0];
        long value = 0;
        long openBits = 0;
        boolean undef = false;
        for (int i = 0; i < size; i++) {
            int at = offset + (bigEndian ? i : size - 1 - i);
            if (states[at] == POISON) {
                return Scalar.POISON;
            }
            undef |= states[at] == UNDEF;
            region = regions != null && regions[at] == region ? region : null;
            value = (value << Byte.SIZE) | Byte.toUnsignedLong(bits[at]);
            if (wide.length > 0) {
                wide[i] = bits[at];
                openBits |= open[at] == 0 ? 0 : -1;
            } else {
                openBits = (openBits << Byte.SIZE) | Byte.toUnsignedLong(open[at]);
            }
        }
        if (wide.length > 0) {
            return openBits == 0 ? Scalar.wrap(new BigInteger(1, wide), width) : Scalar.partly(0, -1, undef);
        }
        // A part of an address is no address. The test of its distance tells them apart without knowing the width.
        if (region != null && Math.abs(value - region.address) <= 2 * region.size + Short.MAX_VALUE) {
            return Scalar.address(value, openBits, region);
        }
        return Scalar.partly(value & Scalar.mask(width), openBits & Scalar.mask(width), undef);
    }

    /** One byte as a value, for comparing and showing. */
    Scalar byteAt(int offset) {
        if (states[offset] == POISON) {
            return Scalar.POISON;
        }
        return Scalar.partly(
                Byte.toUnsignedLong(bits[offset]), Byte.toUnsignedLong(open[offset]), states[offset] == UNDEF);
    }
}
