package dev.irmill.ir.codec;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link Sink} wrote. */
final class Source {
    private final List<String> strings = new ArrayList<>();
    private final byte[] bytes;
    private int position;

    Source(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    long number() {
        int first = bytes[position++];
        return first >= 0 ? first : longerNumber(first);
    }

    private long longerNumber(int first) {
        long value = first & 0x7F;
        int next = first;
        for (int shift = 7; next < 0; shift += 7) {
            next = bytes[position++];
            value |= (long) (next & 0x7F) << shift;
        }
        return value;
    }

    int count() {
        return (int) number();
    }

    long signed() {
        long folded = number();
        return folded >>> 1 ^ -(folded & 1);
    }

    boolean flag() {
        return number() != 0;
    }

    <E> E choice(E[] values) {
        return values[count()];
    }

    byte[] blob() {
        int length = count();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    String string() {
        int index = count();
        if (index != Tags.NEW) {
            return strings.get(index - 1);
        }
        int length = count();
        String text = new String(bytes, position, length, StandardCharsets.ISO_8859_1);
        position += length;
        strings.add(text);
        return text;
    }

    @Nullable
    String optionalString() {
        return flag() ? string() : null;
    }

    /** Reads a count, and then that many items. */
    <T> List<T> list(Supplier<T> item) {
        int count = count();
        List<T> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(item.get());
        }
        return items;
    }

    /** Reads an index into the table, or a new item, which joins it. */
    <T> T shared(List<T> table, Supplier<T> item) {
        int index = count();
        if (index != Tags.NEW) {
            return table.get(index - 1);
        }
        T made = item.get();
        table.add(made);
        return made;
    }
}
