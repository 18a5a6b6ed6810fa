package dev.irmill.ir.interp;

import dev.irmill.ir.Type;
import java.util.Arrays;
import java.util.function.IntFunction;

/** The lanes of a vector, or the elements of an array or struct. */
public final class Aggregate implements Datum {
    private static final int MOST_ELEMENTS = 4096;

    private final Datum[] elements;

    /** It keeps the array. */
    public Aggregate(Datum... elements) {
        this.elements = elements;
    }

    /** The value of this type with these elements. */
    public static Aggregate of(Type type, IntFunction<Datum> element) {
        if (Long.compareUnsigned(type.elementCount(), MOST_ELEMENTS) > 0) {
            throw Halt.unsupported("a value of type " + type);
        }
        Datum[] elements = new Datum[(int) type.elementCount()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = element.apply(i);
        }
        return new Aggregate(elements);
    }

    /** The value of any type that has this scalar everywhere. */
    public static Datum filled(Type type, Scalar scalar) {
        return isCompound(type) ? of(type, i -> filled(type.elementAt(i), scalar)) : scalar;
    }

    static boolean isCompound(Type type) {
        return type.isVector() || type.isAggregate();
    }

    /** A lane of a vector; a scalar stands for every lane. */
    static Scalar lane(Datum value, int index) {
        return (Scalar) (value instanceof Aggregate vector ? vector.get(index) : value);
    }

    /** Builds a scalar or vector of this type lane by lane. */
    static Datum lanes(Type type, IntFunction<Datum> lane) {
        return type.isVector() ? of(type, lane) : lane.apply(0);
    }

    public int size() {
        return elements.length;
    }

    public Datum get(int index) {
        return elements[index];
    }

    Aggregate with(int index, Datum element) {
        Datum[] changed = elements.clone();
        changed[index] = element;
        return new Aggregate(changed);
    }

    @Override
    public String toString() {
        return Arrays.toString(elements);
    }
}
