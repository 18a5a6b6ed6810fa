package dev.irmill.results.compare;

import java.util.Arrays;

/** Many names end to end, so that the collector has two objects to move rather than two for each name. */
final class NameColumn {
    private final StringBuilder text = new StringBuilder();

    /** Where each name starts, and after the last of them where it ends. */
    private int[] bounds = new int[16];

    private int size;

    int size() {
        return size;
    }

    String get(int index) {
        return text.substring(bounds[index], bounds[index + 1]);
    }

    void add(String name) {
        text.append(name);
        endNameAt(text.length());
    }

    void addAll(NameColumn other) {
        int offset = text.length();
        text.append(other.text);
        for (int i = 1; i <= other.size; i++) {
            endNameAt(offset + other.bounds[i]);
        }
    }

    private void endNameAt(int end) {
        size++;
        if (size == bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * size);
        }
        bounds[size] = end;
    }
}
