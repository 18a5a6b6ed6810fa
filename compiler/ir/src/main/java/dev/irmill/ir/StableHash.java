package dev.irmill.ir;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/**
 * 64-bit hashes of types, constants and attributes that depend on their contents alone, and so are the same in every
 * module, process and release. Each is computed once and kept in its object.
 */
public final class StableHash {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private StableHash() {}

    /** Adds one word to a hash. */
    public static long mix(long hash, long word) {
        long product = (hash ^ word) * MULTIPLIER + 1;
        return product ^ (product >>> 29);
    }

    public static long of(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = mix(hash, text.charAt(i));
        }
        return hash;
    }

    /** A struct counts by its fields, not by its name. */
    public static long of(Type type) {
        if (type.stableHash == 0) {
            type.stableHash = compute(type);
        }
        return type.stableHash;
    }

    private static long compute(Type type) {
        if (type instanceof StructType struct) {
            return mixAll(struct.isPacked() ? 1 : 2, struct.fields());
        }
        if (type instanceof FunctionType function) {
            return mixAll(mix(function.isVarArgs() ? 3 : 4, of(function.result())), function.parameters());
        }
        if (type instanceof ArrayType array) {
            return mix(mix(5, array.length()), of(array.element()));
        }
        return of(type.toString());
    }

    private static long mixAll(long seed, List<Type> types) {
        long hash = seed;
        for (Type type : types) {
            hash = mix(hash, of(type));
        }
        return hash;
    }

    /** A symbol counts by its name; a private string, whose name is only a number, by its text. */
    public static long of(Constant constant) {
        if (constant.stableHash == 0) {
            constant.stableHash = mix(of(constant.type()), contents(constant));
        }
        return constant.stableHash;
    }

    private static long contents(Constant constant) {
        if (constant instanceof ConstantInt number) {
            return number.fitsLong() ? number.signed() : of(number.bigSigned().toString());
        }
        if (constant instanceof ConstantFloat number) {
            return mix(number.lowBits(), number.highBits());
        }
        if (constant instanceof ConstantBytes bytes) {
            return of(new String(bytes.bytes(), StandardCharsets.ISO_8859_1));
        }
        if (constant instanceof Symbol symbol) {
            return symbolContents(symbol);
        }
        long hash = of(kindOf(constant));
        if (constant instanceof ConstantExpr expression) {
            hash = mix(of(expression.opcode().keyword()), expression.flags());
            hash = expression.opcode() == Opcode.GEP ? mix(hash, of(expression.sourceType())) : hash;
        }
        for (Constant operand : constant.operands()) {
            hash = mix(hash, of(operand));
        }
        return hash;
    }

    /** These words are part of stored hashes, and stay when a class is renamed. */
    private static String kindOf(Constant constant) {
        if (constant instanceof ConstantZero) {
            return "ConstantZero";
        }
        if (constant instanceof ConstantExpr) {
            return "ConstantExpr";
        }
        if (constant instanceof ConstantAggregate) {
            return "ConstantAggregate";
        }
        if (constant instanceof ConstantSplat) {
            return "ConstantSplat";
        }
        if (constant instanceof Poison) {
            return "Poison";
        }
        if (constant instanceof Undef) {
            return "Undef";
        }
        if (constant instanceof BlockAddress) {
            return "BlockAddress";
        }
        throw new IllegalArgumentException("no stable name for a " + constant.getClass());
    }

    private static long symbolContents(Symbol symbol) {
        GlobalVariable variable = symbol.asVariable();
        if (variable != null
                && variable.linkage() == Linkage.PRIVATE
                && variable.isConstant()
                && variable.initializer() instanceof ConstantBytes text) {
            return of(text);
        }
        return of(Objects.requireNonNullElse(symbol.name(), ""));
    }

    public static long of(Attributes attributes) {
        long hash = mix(of(attributes.function()), of(attributes.result()));
        for (int i = 0; i < attributes.parameters().size(); i++) {
            hash = mix(hash, of(attributes.parameter(i)));
        }
        return hash;
    }

    private static long of(AttributeSet set) {
        if (set.stableHash == 0) {
            long hash = 1;
            for (Attribute attribute : set.list()) {
                Type type = attribute.type();
                hash = mix(mix(hash, of(attribute.name())), type == null ? of(attribute.argument()) : of(type));
            }
            set.stableHash = hash;
        }
        return set.stableHash;
    }
}
