package dev.irmill.codegen.mir;

import java.util.Arrays;

/** A growable list of ints. */
public final class IntList {
    private static final int[] EMPTY = {};
    private static final int FIRST_CAPACITY = 4;

    private int[] items;
    private int size;

    public IntList() {
        items = EMPTY;
    }

    public IntList(int capacity) {
        items = new int[capacity];
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int get(int index) {
        assert index < size;
        return items[index];
    }

    public void set(int index, int item) {
        assert index < size;
        items[index] = item;
    }

    public int last() {
        return items[size - 1];
    }

    public void add(int item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, Math.max(FIRST_CAPACITY, size * 2));
        }
        items[size++] = item;
    }

    public void addAll(IntList other) {
        if (size + other.size > items.length) {
            items = Arrays.copyOf(items, Math.max(size + other.size, size * 2));
        }
        System.arraycopy(other.items, 0, items, size, other.size);
        size += other.size;
    }

    public void insert(int index, int item) {
        add(item);
        System.arraycopy(items, index, items, index + 1, size - 1 - index);
        items[index] = item;
    }

    public int removeLast() {
        return items[--size];
    }

    public void remove(int index) {
        System.arraycopy(items, index + 1, items, index, --size - index);
    }

    /** Keeps the first items only. */
    public void truncate(int count) {
        size = count;
    }

    public void clear() {
        size = 0;
    }

    /** Reverses the items from this index on. */
    public void reverseFrom(int start) {
        for (int low = start, high = size - 1; low < high; low++, high--) {
            int item = items[low];
            items[low] = items[high];
            items[high] = item;
        }
    }

    public int[] toArray() {
        return Arrays.copyOf(items, size);
    }

    @Override
    public String toString() {
        return Arrays.toString(toArray());
    }
}
