package dev.irmill.ir;

/** A vector of integers, floating-point numbers or pointers. */
public final class VectorType extends Type {
    private final Type element;
    private final int length;
    private final boolean scalable;

    VectorType(Types types, Type element, int length, boolean scalable) {
        super(types, Kind.VECTOR);
        this.element = element;
        this.length = length;
        this.scalable = scalable;
    }

    public Type element() {
        return element;
    }

    /** The number of lanes; for a scalable vector, that when {@code vscale} is 1. */
    public int length() {
        return length;
    }

    @Override
    public boolean isScalable() {
        return scalable;
    }

    @Override
    public int scalarBits() {
        return element.scalarBits();
    }

    @Override
    public long elementCount() {
        return length;
    }

    @Override
    public Type elementAt(long index) {
        return element;
    }

    @Override
    public boolean isSized() {
        return true;
    }

    @Override
    public String toString() {
        return "<" + (scalable ? "vscale x " : "") + length + " x " + element + ">";
    }

    /** Whether an index of this type has a value that is sure to lie past the last lane. */
    public boolean canBeOverrunBy(Type index) {
        return index.scalarBits() >= Integer.SIZE || (!isScalable() && (1L << index.scalarBits()) > elementCount());
    }
}
