package dev.irmill.ir;

/** An array of a fixed number of elements. */
public final class ArrayType extends Type {
    private final Type element;
    private final long length;

    ArrayType(Types types, Type element, long length) {
        super(types, Kind.ARRAY);
        this.element = element;
        this.length = length;
    }

    public Type element() {
        return element;
    }

    public long length() {
        return length;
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
        return element.isSized();
    }

    @Override
    public boolean isScalable() {
        return element.isScalable();
    }

    @Override
    public String toString() {
        return "[" + Long.toUnsignedString(length) + " x " + element + "]";
    }
}
