package dev.irmill.ir;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** The names of a {@link MetadataNode}'s fields. Nodes that are written alike should share one. */
public final class FieldNames extends AbstractList<String> implements RandomAccess {
    static final FieldNames NONE = new FieldNames(new String[0]);

    private final String[] names;
    private final int[] hashes;

    /** The last result of {@link #with}. Threads may race for it, since it is immutable. */
    private @Nullable FieldNames longer;

    private FieldNames(String[] names) {
        this.names = names;
        hashes = new int[names.length];
        for (int i = 0; i < names.length; i++) {
            hashes[i] = names[i].hashCode();
        }
    }

    public static FieldNames of(List<String> names) {
        if (names instanceof FieldNames same) {
            return same;
        }
        return names.isEmpty() ? NONE : new FieldNames(names.toArray(new String[0]));
    }

    /** The place of a name, or -1. */
    int find(String name) {
        int wanted = name.hashCode();
        for (int i = 0; i < hashes.length; i++) {
            if (hashes[i] == wanted && names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** These names and one more. */
    FieldNames with(String name) {
        FieldNames known = longer;
        if (known == null || !known.names[names.length].equals(name)) {
            String[] more = Arrays.copyOf(names, names.length + 1);
            more[names.length] = name;
            known = new FieldNames(more);
            longer = known;
        }
        return known;
    }

    @Override
    public boolean contains(Object name) {
        return name instanceof String text && find(text) >= 0;
    }

    @Override
    public String get(int index) {
        return names[index];
    }

    @Override
    public int size() {
        return names.length;
    }
}
