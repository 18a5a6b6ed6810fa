package dev.irmill.opt.pass;

import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/** How often each rule has fired in one run of a pass. Few differ, so a short list beats a map. */
final class RuleCounts {
    private String[] names = new String[8];
    private int[] counts = new int[names.length];
    private int size;

    void add(String name) {
        int hash = name.hashCode();
        for (int i = 0; i < size; i++) {
            if (names[i].hashCode() == hash && names[i].equals(name)) {
                counts[i]++;
                return;
            }
        }
        if (size == names.length) {
            names = Arrays.copyOf(names, size * 2);
            counts = Arrays.copyOf(counts, size * 2);
        }
        names[size] = name;
        counts[size++] = 1;
    }

    /** The counts by name. Counting starts anew. */
    SortedMap<String, Integer> take() {
        SortedMap<String, Integer> sorted = new TreeMap<>();
        for (int i = 0; i < size; i++) {
            sorted.put(names[i], counts[i]);
        }
        size = 0;
        return sorted;
    }
}
