package dev.irmill.ir.bitcode;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A position in a stream of bits, which fill each byte from its lowest. */
final class Bits {
    private static final int WORD = 32;

    private final ByteBuffer bytes;
    private final long end;
    private long position;

    Bits(byte[] source, int offset, int length) {
        this.bytes = ByteBuffer.wrap(source, offset, length).slice().order(ByteOrder.LITTLE_ENDIAN);
        this.end = (long) length * Byte.SIZE;
    }

    static CompileException malformed(String what) {
        return CompileException.invalid("malformed bitcode: " + what);
    }

    private static CompileException truncated() {
        return CompileException.invalid("the bitcode ends too early: is the file cut off?");
    }

    long position() {
        return position;
    }

    long left() {
        return end - position;
    }

    /** Moves to a position that was seen before. */
    void seek(long earlier) {
        position = earlier;
    }

    void skipWords(long count) {
        if (count > left() / WORD) {
            throw truncated();
        }
        position += count * WORD;
    }

    void alignToWord() {
        position = Math.min(end, DataLayout.alignUp(position, WORD));
    }

    /** Reads a field of up to 32 bits. */
    long fixed(int width) {
        long at = position;
        long window = end - at >= Long.SIZE ? bytes.getLong((int) (at >>> 3)) : lastBytes(width);
        position = at + width;
        return window >>> (at & 7) & ((1L << width) - 1);
    }

    private long lastBytes(int width) {
        if (width > left()) {
            throw truncated();
        }
        long window = 0;
        for (int at = bytes.limit() - 1; at >= position >>> 3; at--) {
            window = window << Byte.SIZE | (bytes.get(at) & 0xFF);
        }
        return window;
    }

    /** Reads a number in chunks of this width, whose top bit says that another follows. */
    long variable(int width) {
        long more = 1L << (width - 1);
        long chunk = fixed(width);
        long value = chunk & (more - 1);
        for (int shift = width - 1; (chunk & more) != 0; shift += width - 1) {
            if (shift >= Long.SIZE) {
                throw malformed("a number has more than 64 bits");
            }
            chunk = fixed(width);
            value |= (chunk & (more - 1)) << shift;
        }
        return value;
    }

    /** Reads how many items follow, each of which takes at least this many bits. */
    int count(int width, int bitsEach) {
        long count = variable(width);
        if (count < 0 || count > left() / bitsEach || count >= Integer.MAX_VALUE / 2) {
            throw truncated();
        }
        return (int) count;
    }

    byte[] blob() {
        int length = count(6, Byte.SIZE);
        alignToWord();
        int start = (int) (position >>> 3);
        skipWords((length + 3) / 4);
        byte[] blob = new byte[length];
        bytes.get(start, blob);
        return blob;
    }
}
