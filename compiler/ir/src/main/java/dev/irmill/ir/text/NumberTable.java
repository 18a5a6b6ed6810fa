package dev.irmill.ir.text;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map from the numbers in a file: an array for those that a file of its size could count up to. */
final class NumberTable<T> {
    private final int denseLimit;
    private final Map<Integer, T> sparse = new HashMap<>();
    private @Nullable Object[] dense = new Object[64];

    NumberTable(int fileSize) {
        denseLimit = Math.max(dense.length, fileSize / 8);
    }

    @SuppressWarnings("unchecked")
    @Nullable
    T get(int number) {
        if (number < dense.length) {
            return (T) dense[number];
        }
        return number < denseLimit ? null : sparse.get(number);
    }

    void put(int number, T value) {
        if (number >= denseLimit) {
            sparse.put(number, value);
            return;
        }
        if (number >= dense.length) {
            dense = Arrays.copyOf(dense, Math.min(denseLimit, number * 2));
        }
        dense[number] = value;
    }
}
