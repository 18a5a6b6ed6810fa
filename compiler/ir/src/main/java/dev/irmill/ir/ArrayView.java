package dev.irmill.ir;

import java.util.AbstractList;
import java.util.RandomAccess;

/** An array that never changes, as a list. It lets an object that there are millions of do without a list of its own. */
final class ArrayView<T> extends AbstractList<T> implements RandomAccess {
    private final T[] items;

    ArrayView(T[] items) {
        this.items = items;
    }

    @Override
    public T get(int index) {
        return items[index];
    }

    @Override
    public int size() {
        return items.length;
    }
}
