package dev.irmill.pipeline.summary;

import java.util.AbstractMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A few numbers with distinct names, left packed until they are read. A comparison meets millions, and reads few. */
final class ShortMap<T> extends AbstractMap<String, T> {
    private final PackedBytes bytes;
    private final int start;
    private final int size;
    private final LongFunction<T> box;

    /** @param start where the first name's index stands, followed by its number, and so on */
    ShortMap(PackedBytes bytes, int start, int size, LongFunction<T> box) {
        this.bytes = bytes;
        this.start = start;
        this.size = size;
        this.box = box;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public @Nullable T get(@Nullable Object name) {
        int at = start;
        for (int i = 0; i < size; i++) {
            int number = bytes.skip(at);
            if (bytes.nameAt(at).equals(name)) {
                return box.apply(bytes.numberAt(number));
            }
            at = bytes.skip(number);
        }
        return null;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super T> action) {
        int at = start;
        for (int i = 0; i < size; i++) {
            int number = bytes.skip(at);
            action.accept(bytes.nameAt(at), box.apply(bytes.numberAt(number)));
            at = bytes.skip(number);
        }
    }

    @Override
    public Set<Map.Entry<String, T>> entrySet() {
        Set<Map.Entry<String, T>> entries = new LinkedHashSet<>();
        forEach((name, number) -> entries.add(Map.entry(name, number)));
        return entries;
    }
}
