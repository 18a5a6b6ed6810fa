package dev.irmill.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One module's types, each made once. It also holds the table that keeps compound constants unique. */
public final class Types {
    private static final int TABULATED_WIDTHS = 128;

    private record Sequence(Type.Kind kind, Type element, long length, boolean scalable) {

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Sequence that
                    && kind == that.kind
                    && element.equals(that.element)
                    && length == that.length
                    && scalable == that.scalable;
        }

        @Override
        public int hashCode() {
            int hash = kind.hashCode();
            hash = 31 * hash + element.hashCode();
            hash = 31 * hash + Long.hashCode(length);
            return 31 * hash + Boolean.hashCode(scalable);
        }
    }

    private record Compound(Type.Kind kind, Object head, List<?> parts, boolean flag) {

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Compound that
                    && kind == that.kind
                    && head.equals(that.head)
                    && parts.equals(that.parts)
                    && flag == that.flag;
        }

        @Override
        public int hashCode() {
            int hash = kind.hashCode();
            hash = 31 * hash + head.hashCode();
            hash = 31 * hash + parts.hashCode();
            return 31 * hash + Boolean.hashCode(flag);
        }
    }

    private final Map<Object, Type> derived = new ConcurrentHashMap<>();
    private final Map<Object, Constant> constants = new ConcurrentHashMap<>();
    private final List<StructType> identified = new ArrayList<>();
    private final @Nullable IntType[] narrow = new IntType[TABULATED_WIDTHS + 1];
    private final FloatType[] floats = new FloatType[FloatFormat.values().length];
    private final Type voidType = new Type(this, Type.Kind.VOID);
    private final Type label = new Type(this, Type.Kind.LABEL);
    private final Type metadata = new Type(this, Type.Kind.METADATA);
    private final Type token = new Type(this, Type.Kind.TOKEN);
    private final Type amx = new Type(this, Type.Kind.X86_AMX);
    private final PointerType ptr = new PointerType(this, 0);

    public Types() {
        for (FloatFormat format : FloatFormat.values()) {
            floats[format.ordinal()] = new FloatType(this, format);
        }
    }

    public Type voidType() {
        return voidType;
    }

    public Type label() {
        return label;
    }

    public Type metadata() {
        return metadata;
    }

    public Type token() {
        return token;
    }

    public Type x86Amx() {
        return amx;
    }

    public IntType i1() {
        return integer(1);
    }

    public IntType i8() {
        return integer(8);
    }

    public IntType i16() {
        return integer(16);
    }

    public IntType i32() {
        return integer(32);
    }

    public IntType i64() {
        return integer(64);
    }

    public IntType integer(int width) {
        IntType known = width <= TABULATED_WIDTHS ? narrow[width] : null;
        return known != null ? known : internInteger(width);
    }

    private IntType internInteger(int width) {
        IntType type = (IntType) derived.computeIfAbsent(width, key -> new IntType(this, width));
        if (width <= TABULATED_WIDTHS) {
            narrow[width] = type;
        }
        return type;
    }

    public ConstantInt bool(boolean value) {
        return i1().constant(value ? 1 : 0);
    }

    public FloatType floating(FloatFormat format) {
        return floats[format.ordinal()];
    }

    public FloatType f32() {
        return floating(FloatFormat.FLOAT);
    }

    public FloatType f64() {
        return floating(FloatFormat.DOUBLE);
    }

    public PointerType ptr() {
        return ptr;
    }

    public PointerType pointer(int addressSpace) {
        if (addressSpace == 0) {
            return ptr;
        }
        Sequence key = new Sequence(Type.Kind.POINTER, ptr, addressSpace, false);
        return (PointerType) derived.computeIfAbsent(key, unused -> new PointerType(this, addressSpace));
    }

    /** The types that have been made on request, in no order: all but floats, {@code ptr} and their like. */
    public List<Type> made() {
        List<Type> all = new ArrayList<>(derived.values());
        all.addAll(identifiedStructs());
        return all;
    }

    public VectorType vector(Type element, int length) {
        return vector(element, length, false);
    }

    public VectorType vector(Type element, int length, boolean scalable) {
        Sequence key = new Sequence(Type.Kind.VECTOR, element, length, scalable);
        return (VectorType) derived.computeIfAbsent(key, unused -> new VectorType(this, element, length, scalable));
    }

    public ArrayType array(Type element, long length) {
        Sequence key = new Sequence(Type.Kind.ARRAY, element, length, false);
        return (ArrayType) derived.computeIfAbsent(key, unused -> new ArrayType(this, element, length));
    }

    /** The literal struct with these fields. */
    public StructType struct(List<Type> fields, boolean packed) {
        List<Type> kept = List.copyOf(fields);
        return (StructType) derived.computeIfAbsent(new Compound(Type.Kind.STRUCT, "", kept, packed), unused -> {
            StructType type = new StructType(this, true, null);
            type.setBody(kept, packed);
            return type;
        });
    }

    public StructType struct(Type... fields) {
        return struct(List.of(fields), false);
    }

    /** A new identified struct, opaque until it is given a body. */
    public synchronized StructType newStruct(@Nullable String name) {
        StructType type = new StructType(this, false, name);
        identified.add(type);
        return type;
    }

    /** The identified structs, in the order of their creation. */
    public synchronized List<StructType> identifiedStructs() {
        return List.copyOf(identified);
    }

    public FunctionType function(Type result, List<Type> parameters, boolean varArgs) {
        List<Type> kept = List.copyOf(parameters);
        Compound key = new Compound(Type.Kind.FUNCTION, result, kept, varArgs);
        return (FunctionType) derived.computeIfAbsent(key, unused -> new FunctionType(this, result, kept, varArgs));
    }

    public FunctionType function(Type result, Type... parameters) {
        return function(result, List.of(parameters), false);
    }

    public TargetType target(String name, List<Type> typeParameters, List<Integer> intParameters) {
        List<Type> keptTypes = List.copyOf(typeParameters);
        List<Integer> keptInts = List.copyOf(intParameters);
        Compound key = new Compound(Type.Kind.TARGET, name, List.of(keptTypes, keptInts), false);
        return (TargetType) derived.computeIfAbsent(key, unused -> new TargetType(this, name, keptTypes, keptInts));
    }

    /** The constant already known by this key, or else the given one. */
    Constant unique(Object key, Constant created) {
        Constant known = constants.putIfAbsent(key, created);
        return known != null ? known : created;
    }
}
