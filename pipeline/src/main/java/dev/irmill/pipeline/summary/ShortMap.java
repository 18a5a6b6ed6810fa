package dev.irmill.pipeline.summary;

import java.util.AbstractMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A few numbers with distinct names, searched in order. A comparison unpacks millions of these, and reads few. */
final class ShortMap<T> extends AbstractMap<String, T> {
    private final String[] names;
    private final long[] numbers;
    private final LongFunction<T> box;

    ShortMap(String[] names, long[] numbers, LongFunction<T> box) {
        this.names = names;
        this.numbers = numbers;
        this.box = box;
    }

    @Override
    public int size() {
        return names.length;
    }

    @Override
    public @Nullable T get(@Nullable Object name) {
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals(name)) {
                return box.apply(numbers[i]);
            }
        }
        return null;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super T> action) {
        for (int i = 0; i < names.length; i++) {
            action.accept(names[i], box.apply(numbers[i]));
        }
    }

    @Override
    public Set<Map.Entry<String, T>> entrySet() {
        Set<Map.Entry<String, T>> entries = new LinkedHashSet<>();
        forEach((name, number) -> entries.add(Map.entry(name, number)));
        return entries;
    }
}
