package dev.irmill.ir.bitcode;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.schema.ReadLimits;
import dev.irmill.ir.schema.TypeRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The module's types. A typed pointer is read as an opaque one. */
final class TypeTable {
    private static final int COUNT = 1;
    private static final int VOID = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int LABEL = 5;
    private static final int OPAQUE = 6;
    private static final int INTEGER = 7;
    private static final int TYPED_POINTER = 8;
    private static final int HALF = 10;
    private static final int ARRAY = 11;
    private static final int VECTOR = 12;
    private static final int X86_FP80 = 13;
    private static final int FP128 = 14;
    private static final int PPC_FP128 = 15;
    private static final int METADATA = 16;
    private static final int X86_MMX = 17;
    private static final int LITERAL_STRUCT = 18;
    private static final int NAME = 19;
    private static final int IDENTIFIED_STRUCT = 20;
    private static final int FUNCTION = 21;
    private static final int TOKEN = 22;
    private static final int BFLOAT = 23;
    private static final int X86_AMX = 24;
    private static final int POINTER = 25;
    private static final int TARGET = 26;

    private final Types types;
    private final TypeRules rules;
    private final List<Type> table = new ArrayList<>();

    /** Only an identified struct can be named before its record. */
    private final Map<Long, StructType> promised = new HashMap<>();

    private final Set<String> structNames = new HashSet<>();
    private String nextName = "";
    private boolean sawTypedPointer;

    TypeTable(Types types, ReadLimits limits) {
        this.types = types;
        this.rules = new TypeRules(types, limits);
    }

    TypeRules rules() {
        return rules;
    }

    boolean sawTypedPointer() {
        return sawTypedPointer;
    }

    Type take(Fields fields) {
        return fields.takeFrom(table, "type");
    }

    FunctionType takeFunction(Fields fields) {
        if (take(fields) instanceof FunctionType type) {
            return type;
        }
        throw Bits.malformed("a function or a call has a type that is not a function's");
    }

    void read(Cursor cursor) {
        if (!table.isEmpty()) {
            throw Bits.malformed("there are two tables of types");
        }
        Fields fields = cursor.fields;
        cursor.enter();
        while (cursor.nextRecord()) {
            if (fields.code == NAME) {
                nextName = fields.takeRestAsString();
            } else if (fields.code != COUNT) {
                Type type = readType(fields);
                table.add(type);
                if (promised.isEmpty()) {
                    rules.checkNesting(type);
                }
            }
        }
        if (!promised.isEmpty()) {
            throw Bits.malformed("a type is used and never defined");
        }
        table.forEach(rules::checkNesting);
    }

    private Type readType(Fields fields) {
        return switch (fields.code) {
            case VOID -> types.voidType();
            case LABEL -> types.label();
            case METADATA -> types.metadata();
            case TOKEN -> types.token();
            case X86_AMX -> types.x86Amx();
            case X86_MMX -> types.vector(types.i64(), 1);
            case HALF -> types.floating(FloatFormat.HALF);
            case BFLOAT -> types.floating(FloatFormat.BFLOAT);
            case FLOAT -> types.f32();
            case DOUBLE -> types.f64();
            case X86_FP80 -> types.floating(FloatFormat.X86_FP80);
            case FP128 -> types.floating(FloatFormat.FP128);
            case PPC_FP128 -> types.floating(FloatFormat.PPC_FP128);
            case INTEGER -> rules.integer(fields.take());
            case POINTER -> rules.pointer(fields.take());
            case TYPED_POINTER -> {
                sawTypedPointer = true;
                fields.take();
                yield rules.pointer(fields.takeOrZero());
            }
            case ARRAY -> {
                long length = fields.take();
                yield rules.array(takePart(fields), length);
            }
            case VECTOR -> {
                long length = fields.take();
                yield rules.vector(takePart(fields), length, fields.takeOrZero() != 0);
            }
            case LITERAL_STRUCT -> {
                boolean packed = fields.take() != 0;
                yield rules.struct(takeParts(fields, fields.left()), packed);
            }
            case FUNCTION -> {
                boolean varArgs = fields.take() != 0;
                yield rules.function(takePart(fields), takeParts(fields, fields.left()), varArgs);
            }
            case OPAQUE, IDENTIFIED_STRUCT -> readIdentified(fields);
            case TARGET -> readTarget(fields);
            default -> throw fields.unknown("a type");
        };
    }

    private Type takePart(Fields fields) {
        if (fields.peek() < table.size()) {
            return take(fields);
        }
        return promised.computeIfAbsent(fields.take(), unused -> types.newStruct(null));
    }

    private List<Type> takeParts(Fields fields, long count) {
        List<Type> parts = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            parts.add(takePart(fields));
        }
        return parts;
    }

    private String takeName() {
        String name = nextName;
        nextName = "";
        return name;
    }

    private Type readIdentified(Fields fields) {
        StructType earlier = promised.remove((long) table.size());
        StructType struct = earlier != null ? earlier : types.newStruct(null);
        String name = takeName();
        if (!name.isEmpty()) {
            if (name.indexOf(0) >= 0 || !structNames.add(name)) {
                throw Bits.malformed("a struct's name holds a NUL byte, or is another's too");
            }
            struct.setName(name);
        }
        if (fields.code == IDENTIFIED_STRUCT) {
            boolean packed = fields.take() != 0;
            rules.setBody(struct, takeParts(fields, fields.left()), packed);
        }
        return struct;
    }

    private Type readTarget(Fields fields) {
        List<Type> typeParameters = takeParts(fields, fields.take());
        List<Integer> intParameters = new ArrayList<>();
        while (fields.hasMore()) {
            intParameters.add((int) fields.take());
        }
        return types.target(takeName(), typeParameters, intParameters);
    }
}
