package dev.irmill.ir;

import java.util.Locale;

/** A type. Each exists once in its {@link Types} table, so {@code ==} compares types. */
public sealed class Type
        permits IntType, FloatType, PointerType, VectorType, ArrayType, StructType, FunctionType, TargetType {
    /** What sort of type it is. The first five have no subclass. */
    public enum Kind {
        VOID,
        LABEL,
        METADATA,
        TOKEN,
        X86_AMX,
        INT,
        FLOAT,
        POINTER,
        VECTOR,
        ARRAY,
        STRUCT,
        FUNCTION,
        TARGET
    }

    private final Types types;
    private final Kind kind;
    private final Undef undef = new Undef(this);
    private final Poison poison = new Poison(this);
    private final ConstantZero zero = new ConstantZero(this);

    /** Kept by {@link StableHash}; 0 until it is asked for. */
    long stableHash;

    Type(Types types, Kind kind) {
        this.types = types;
        this.kind = kind;
    }

    /** The table that this type belongs to, and that makes others. */
    public final Types types() {
        return types;
    }

    public final Kind kind() {
        return kind;
    }

    public final boolean isVoid() {
        return kind == Kind.VOID;
    }

    public final boolean isInt() {
        return kind == Kind.INT;
    }

    public final boolean isInt(int width) {
        return this instanceof IntType integer && integer.width() == width;
    }

    public final boolean isFloat() {
        return kind == Kind.FLOAT;
    }

    public final boolean isPointer() {
        return kind == Kind.POINTER;
    }

    public final boolean isVector() {
        return kind == Kind.VECTOR;
    }

    /** Whether this is an array or a struct. */
    public final boolean isAggregate() {
        return kind == Kind.ARRAY || kind == Kind.STRUCT;
    }

    /** The lane type of a vector; any other type is its own scalar. */
    public final Type scalar() {
        return this instanceof VectorType vector ? vector.element() : this;
    }

    /** The type of this one's shape, scalar or vector, with other lanes. */
    public final Type withScalar(Type scalar) {
        return this instanceof VectorType vector ? types.vector(scalar, vector.length(), vector.isScalable()) : scalar;
    }

    /** Bits in an integer or floating-point type, or in one lane of a vector of them; 0 for all others. */
    public int scalarBits() {
        return 0;
    }

    /** The number of fields, elements or lanes; 0 for a scalar. */
    public long elementCount() {
        return 0;
    }

    /** The type of a field, element or lane. */
    public Type elementAt(long index) {
        throw new IllegalStateException(this + " has no elements");
    }

    /** Whether values of this type occupy memory of a size that the data layout can give. */
    public boolean isSized() {
        return kind == Kind.INT || kind == Kind.FLOAT || kind == Kind.POINTER || kind == Kind.X86_AMX;
    }

    /** Whether the type's size is a multiple of {@code vscale}, and so unknown to the compiler. */
    public boolean isScalable() {
        return false;
    }

    /** The value with all bits clear: 0, +0.0, {@code null}, {@code zeroinitializer} or {@code none}. */
    public Constant zero() {
        return zero;
    }

    public final Undef undef() {
        return undef;
    }

    public final Poison poison() {
        return poison;
    }

    /** The type in the textual IR's spelling, for messages. */
    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
