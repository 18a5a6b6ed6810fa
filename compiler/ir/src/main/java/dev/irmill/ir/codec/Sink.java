package dev.irmill.ir.codec;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Names;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes numbers, seven bits to a byte, and strings. */
final class Sink {
    private static final int LONGEST_NUMBER = 10;
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 16;

    private final Map<String, Integer> strings = new HashMap<>();
    private byte[] bytes = new byte[1 << 12];
    private int size;

    byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (bytes.length - size < more) {
            if ((long) size + more > LARGEST_ARRAY) {
                throw CompileException.limit("the module's encoding would be past the limit of 2 GB");
            }
            bytes = Arrays.copyOf(bytes, (int) Math.min(LARGEST_ARRAY, 2L * size + more));
        }
    }

    void number(long value) {
        reserve(LONGEST_NUMBER);
        long left = value;
        while ((left & ~0x7FL) != 0) {
            bytes[size++] = (byte) (left | 0x80);
            left >>>= 7;
        }
        bytes[size++] = (byte) left;
    }

    /** Keeps numbers near zero short, on either side. */
    void signed(long value) {
        number(value << 1 ^ value >> (Long.SIZE - 1));
    }

    void flag(boolean value) {
        number(value ? 1 : 0);
    }

    void choice(Enum<?> value) {
        number(value.ordinal());
    }

    void bytes(byte[] contents) {
        reserve(contents.length);
        System.arraycopy(contents, 0, bytes, size, contents.length);
        size += contents.length;
    }

    void blob(byte[] contents) {
        number(contents.length);
        bytes(contents);
    }

    void string(String text) {
        if (isNew(strings, text)) {
            blob(Names.bytes(text));
            strings.put(text, strings.size());
        }
    }

    void optionalString(@Nullable String text) {
        flag(text != null);
        if (text != null) {
            string(text);
        }
    }

    /** Writes the key's index. If it has none, the caller spells it out, and then adds it to the table. */
    <T> boolean isNew(Map<T, Integer> table, T key) {
        Integer index = table.get(key);
        number(index == null ? Tags.NEW : index + 1);
        return index == null;
    }
}
