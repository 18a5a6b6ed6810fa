package dev.irmill.ir.schema;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.IntType;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.TargetType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.VectorType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Makes the derived types that a module asks for, and refuses the malformed ones and those past the limits. */
public final class TypeRules {
    public static final long LARGEST_ALIGNMENT = 1L << 32;

    private static final int LARGEST_ADDRESS_SPACE = (1 << 24) - 1;
    private static final int LARGEST_WIDTH = 1 << 23;

    /** The most types that one type's spelling may hold. Sharing lets a small file describe a far longer one. */
    private static final long LONGEST_SPELLING = 1 << 24;

    private record Extent(int depth, long spelling) {}

    private static final Extent SCALAR = new Extent(0, 1);
    private static final Extent BEING_MEASURED = new Extent(-1, 0);

    private final Types types;
    private final ReadLimits limits;
    private IdentityHashMap<Type, Extent> extents = new IdentityHashMap<>();

    public TypeRules(Types types, ReadLimits limits) {
        this.types = types;
        this.limits = limits;
    }

    public IntType integer(long width) {
        require(width >= 1 && width <= LARGEST_WIDTH, "an integer type has 1 to " + LARGEST_WIDTH + " bits");
        if (width > limits.integerBits()) {
            throw limits.tooWide(width);
        }
        return types.integer((int) width);
    }

    public PointerType pointer(long addressSpace) {
        require(addressSpace >= 0 && addressSpace <= LARGEST_ADDRESS_SPACE, "an address space has at most 24 bits");
        return types.pointer((int) addressSpace);
    }

    public VectorType vector(Type element, long length, boolean scalable) {
        require(length != 0, "a vector needs at least one lane");
        require(length > 0 && length <= Integer.MAX_VALUE, "the vector has too many lanes");
        boolean scalar = element.isInt() || element.isFloat() || element.isPointer() || element instanceof TargetType;
        if (!scalar) {
            throw CompileException.invalid("a vector cannot hold " + element);
        }
        return types.vector(element, (int) length, scalable);
    }

    public ArrayType array(Type element, long length) {
        if (!isStorable(element) || element.kind() == Type.Kind.X86_AMX) {
            throw CompileException.invalid("an array cannot hold " + element);
        }
        return types.array(element, length);
    }

    public StructType struct(List<Type> fields, boolean packed) {
        checkFields(fields);
        return types.struct(fields, packed);
    }

    public void setBody(StructType struct, List<Type> fields, boolean packed) {
        checkFields(fields);
        struct.setBody(fields, packed);
        if (extents.containsKey(struct)) {
            extents = new IdentityHashMap<>();
        }
    }

    public FunctionType function(Type result, List<Type> parameters, boolean varArgs) {
        Type.Kind kind = result.kind();
        if (kind == Type.Kind.FUNCTION || kind == Type.Kind.LABEL || kind == Type.Kind.METADATA) {
            throw CompileException.invalid("a function cannot return " + result);
        }
        for (Type parameter : parameters) {
            if (parameter.isVoid() || parameter instanceof FunctionType || parameter.kind() == Type.Kind.LABEL) {
                throw CompileException.invalid("a parameter cannot be of type " + parameter);
            }
        }
        return types.function(result, parameters, varArgs);
    }

    /** Whether the type can be a field or an element. */
    public static boolean isStorable(Type type) {
        return switch (type.kind()) {
            case VOID, LABEL, METADATA, TOKEN, FUNCTION -> false;
            default -> true;
        };
    }

    /** Returns the alignment, if it is one. */
    public static long alignment(long bytes) {
        require(Long.bitCount(bytes) == 1, "an alignment must be a power of two");
        require(bytes > 0 && bytes <= LARGEST_ALIGNMENT, "an alignment is at most 4294967296");
        return bytes;
    }

    /** Refuses a type that contains itself or is too deep. After this, code may recurse over the type's parts. */
    public void checkNesting(Type type) {
        measure(type, 0);
    }

    private Extent measure(Type type, int above) {
        List<Type> parts = partsOf(type);
        if (parts.isEmpty() && !(type instanceof StructType)) {
            return SCALAR;
        }
        Extent extent = extents.putIfAbsent(type, BEING_MEASURED);
        if (extent != null && extent.depth() == BEING_MEASURED.depth()) {
            throw CompileException.invalid("the type " + type + " contains itself");
        }
        if (above + (extent == null ? 1 : extent.depth()) > limits.nesting()) {
            throw limits.tooDeep("a type");
        }
        if (extent != null) {
            return extent;
        }
        int depth = 0;
        long spelling = 1;
        for (Type part : parts) {
            Extent inner = measure(part, above + 1);
            depth = Math.max(depth, inner.depth());
            spelling += inner.spelling();
        }
        if (spelling > LONGEST_SPELLING) {
            throw CompileException.limit("a type has more parts than the limit of " + LONGEST_SPELLING);
        }
        boolean named = type instanceof StructType struct && !struct.isLiteral();
        extent = new Extent(depth + 1, named ? 1 : spelling);
        extents.put(type, extent);
        return extent;
    }

    /** The types that this one is written with. */
    public static List<Type> partsOf(Type type) {
        if (type instanceof FunctionType function) {
            List<Type> parts = new ArrayList<>(function.parameters());
            parts.add(function.result());
            return parts;
        }
        return switch (type.kind()) {
            case ARRAY, VECTOR -> List.of(type.elementAt(0));
            case STRUCT -> ((StructType) type).fields();
            case TARGET -> ((TargetType) type).typeParameters();
            default -> List.of();
        };
    }

    private static void checkFields(List<Type> fields) {
        for (Type field : fields) {
            if (!isStorable(field)) {
                throw CompileException.invalid("a struct cannot hold " + field);
            }
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw CompileException.invalid(otherwise);
        }
    }
}
