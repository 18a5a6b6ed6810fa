package dev.irmill.ir.bitcode;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.schema.TypeRules;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The current record: its code, and its numbers, which are taken one after another. */
final class Fields {
    private static final byte[] NO_BLOB = {};

    int code;
    byte[] blob = NO_BLOB;
    private long[] numbers;
    private int size;
    private int next;

    Fields() {
        this(new long[64]);
    }

    private Fields(long[] numbers) {
        this.numbers = numbers;
    }

    /** A record that stays as it is when the next one is read. */
    Fields copy() {
        Fields copy = new Fields(Arrays.copyOf(numbers, size));
        copy.code = code;
        copy.size = size;
        return copy;
    }

    void start(long newCode) {
        code = (int) Math.min(newCode & Long.MAX_VALUE, Integer.MAX_VALUE);
        blob = NO_BLOB;
        size = 0;
        next = 0;
    }

    void add(long number) {
        if (size == numbers.length) {
            numbers = Arrays.copyOf(numbers, (int) Math.min(Integer.MAX_VALUE - 16, size * 2L));
        }
        numbers[size++] = number;
    }

    /** The field at this index from the start, or 0. */
    long at(int index) {
        return index < size ? numbers[index] : 0;
    }

    int left() {
        return size - next;
    }

    boolean hasMore() {
        return next < size;
    }

    long peek() {
        if (next == size) {
            throw Bits.malformed("a record of code " + code + " is too short");
        }
        return numbers[next];
    }

    long take() {
        long number = peek();
        next++;
        return number;
    }

    /** For a field that older versions did not write. */
    long takeOrZero() {
        return next < size ? numbers[next++] : 0;
    }

    /** Takes a number that has its sign in its lowest bit. */
    long takeSigned() {
        long number = take();
        if ((number & 1) == 0) {
            return number >>> 1;
        }
        return number == 1 ? Long.MIN_VALUE : -(number >>> 1);
    }

    /** Takes the 64-bit words of an unsigned number, from the lowest. */
    BigInteger takeWide(long words) {
        ByteBuffer bytes = ByteBuffer.allocate(index(words, left() + 1L, "count of words") * Long.BYTES);
        for (int at = bytes.capacity() - Long.BYTES; at >= 0; at -= Long.BYTES) {
            bytes.putLong(at, takeSigned());
        }
        return new BigInteger(1, bytes.array());
    }

    /** Takes this many characters. */
    String takeString(long length) {
        byte[] bytes = new byte[index(length, left() + 1L, "length of a string")];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) numbers[next++];
        }
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    String takeRestAsString() {
        return takeString(left());
    }

    /** Takes an index into the list, and returns what stands there. */
    <T> T takeFrom(List<T> table, String what) {
        return table.get(index(take(), table.size(), what));
    }

    /** As {@link #takeFrom}, for an index that counts from 1, where 0 or no field at all means nothing. */
    <T> @Nullable T takeOptional(List<T> table, String what) {
        long number = takeOrZero();
        return number == 0 ? null : table.get(index(number - 1, table.size(), what));
    }

    /** Takes an alignment, as its logarithm plus 1. Returns 0 for none. */
    long takeAlignment() {
        return alignment(takeOrZero());
    }

    static long alignment(long encoded) {
        return encoded == 0 ? 0 : TypeRules.alignment(1L << index(encoded - 1, Long.SIZE, "alignment"));
    }

    static int index(long number, long bound, String what) {
        if (number < 0 || number >= bound) {
            throw Bits.malformed("invalid " + what + " " + Long.toUnsignedString(number));
        }
        return (int) number;
    }

    /** For a code that no version up to 22 has, or that only those before 14 wrote. */
    CompileException unknown(String what) {
        return CompileException.unsupported(
                "the bitcode has " + what + " of code " + code + ", which LLVM 14 to 22 do not write");
    }
}
