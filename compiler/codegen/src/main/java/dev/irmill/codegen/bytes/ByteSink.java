package dev.irmill.codegen.bytes;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Names;
import java.util.Arrays;

/** A growing array of bytes, written in little-endian order. */
public final class ByteSink {
    private static final int MAX_SIZE = 1 << 30;

    private byte[] bytes = new byte[64];
    private int size;

    public int size() {
        return size;
    }

    public ByteSink u8(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public ByteSink u16(int value) {
        return integer(value, Short.BYTES);
    }

    public ByteSink u32(long value) {
        return integer(value, Integer.BYTES);
    }

    public ByteSink u64(long value) {
        return integer(value, Long.BYTES);
    }

    /** Appends the low bytes of a value, at most eight. */
    public ByteSink integer(long value, int count) {
        reserve(count);
        patch(size, value, count);
        size += count;
        return this;
    }

    /** Overwrites bytes that were appended earlier. */
    public void patch(int position, long value, int count) {
        for (int i = 0; i < count; i++) {
            bytes[position + i] = (byte) (value >>> (Byte.SIZE * i));
        }
    }

    public ByteSink uleb128(long value) {
        long rest = value;
        while (rest >>> 7 != 0) {
            u8((int) rest | 0x80);
            rest >>>= 7;
        }
        return u8((int) rest);
    }

    public ByteSink sleb128(long value) {
        long rest = value;
        while (rest < -0x40 || rest >= 0x40) {
            u8((int) rest | 0x80);
            rest >>= 7;
        }
        return u8((int) rest & 0x7f);
    }

    public ByteSink bytes(byte[] more) {
        return bytes(more, more.length);
    }

    public ByteSink bytes(ByteSink more) {
        return bytes(more.bytes, more.size);
    }

    public ByteSink bytes(byte[] more, int count) {
        reserve(count);
        System.arraycopy(more, 0, bytes, size, count);
        size += count;
        return this;
    }

    /** Appends a byte string and a terminating zero. */
    public ByteSink string(String text) {
        return bytes(Names.bytes(text)).u8(0);
    }

    public ByteSink fill(int value, long count) {
        reserve(count);
        Arrays.fill(bytes, size, size + (int) count, (byte) value);
        size += (int) count;
        return this;
    }

    public ByteSink repeat(byte[] pattern, long times) {
        if (pattern.length == 1) {
            return fill(pattern[0], times);
        }
        for (long i = 0; i < times && pattern.length > 0; i++) {
            bytes(pattern);
        }
        return this;
    }

    /** Pads with zeros to a multiple of a power of two. */
    public ByteSink align(long alignment) {
        return fill(0, -size & (alignment - 1));
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(long more) {
        if (more <= bytes.length - size) {
            return;
        }
        if (more > MAX_SIZE - size) {
            throw CompileException.limit("the object file would be larger than the limit of 1 GiB");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_SIZE, Math.max(size + more, 2L * bytes.length)));
    }
}
