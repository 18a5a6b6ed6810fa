package dev.irmill.pipeline.summary;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A few entries with distinct names, searched in order. A comparison unpacks millions of these, and reads few. */
final class ShortMap<T> extends AbstractMap<String, T> {
    private final List<Map.Entry<String, T>> entries;

    ShortMap(List<Map.Entry<String, T>> entries) {
        this.entries = entries;
    }

    @Override
    public Set<Map.Entry<String, T>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Map.Entry<String, T>> iterator() {
                return entries.iterator();
            }

            @Override
            public int size() {
                return entries.size();
            }
        };
    }
}
