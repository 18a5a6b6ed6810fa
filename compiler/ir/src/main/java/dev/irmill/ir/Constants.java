package dev.irmill.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes compound constants, each in its one form. Nothing here evaluates: an expression stays as it is given. */
public final class Constants {
    private record Elements(Type type, List<Constant> elements) {}

    private Constants() {}

    /** An integer, or a vector with that integer in every lane. */
    public static Constant integer(Type type, long value) {
        return splat(type, ((IntType) type.scalar()).constant(value));
    }

    /** The vector with this value in every lane; for a scalar type, the value itself. */
    public static Constant splat(Type type, Constant lane) {
        if (!(type instanceof VectorType vector)) {
            return lane;
        }
        Constant filled = filledWith(type, lane);
        if (filled != null) {
            return filled;
        }
        return type.types().unique(new Elements(type, List.of(lane)), new ConstantSplat(vector, lane));
    }

    /** The array of {@code i8} with these contents, which it keeps. */
    public static Constant bytes(Types types, byte[] contents) {
        ArrayType type = types.array(types.i8(), contents.length);
        for (byte next : contents) {
            if (next != 0) {
                return new ConstantBytes(type, contents);
            }
        }
        return type.zero();
    }

    /** The struct, array or vector with these elements. */
    public static Constant aggregate(Type type, List<? extends Constant> elements) {
        if (elements.isEmpty()) {
            return type.zero();
        }
        Constant first = elements.get(0);
        Constant filled = filledWith(type, first);
        boolean allSame = true;
        boolean allNumbers = true;
        for (Constant element : elements) {
            allSame &= element == first;
            allNumbers &= element instanceof ConstantInt;
            if (filled != null && filledWith(type, element) != filled) {
                filled = null;
            }
        }
        if (filled != null) {
            return filled;
        }
        if (allSame && type.isVector()) {
            return splat(type, first);
        }
        if (allNumbers && type instanceof ArrayType && first.type().isInt(Byte.SIZE)) {
            byte[] contents = new byte[elements.size()];
            for (int i = 0; i < contents.length; i++) {
                contents[i] = (byte) ((ConstantInt) elements.get(i)).signed();
            }
            return bytes(type.types(), contents);
        }
        List<Constant> kept = List.copyOf(elements);
        return type.types().unique(new Elements(type, kept), new ConstantAggregate(type, kept));
    }

    /** The short form of a value whose every element is like this one, if there is such a form. */
    private static @Nullable Constant filledWith(Type type, Constant element) {
        if (element.isZero()) {
            return type.zero();
        }
        if (element instanceof Poison) {
            return type.poison();
        }
        return element instanceof Undef ? type.undef() : null;
    }

    /** Any constant expression but a GEP. */
    public static ConstantExpr expression(Opcode opcode, Type type, int flags, List<? extends Constant> operands) {
        return ConstantExpr.unique(new ConstantExpr.Shape(opcode, type, flags, List.copyOf(operands), null, null));
    }

    public static ConstantExpr cast(Opcode opcode, Constant value, Type type) {
        return expression(opcode, type, 0, List.of(value));
    }

    /** A GEP expression. The operands are the base and then the indices. */
    public static ConstantExpr gep(
            Type sourceType, int flags, List<? extends Constant> operands, ConstantExpr.@Nullable InRange inRange) {
        List<Constant> kept = List.copyOf(operands);
        Type type = Instructions.gepType(kept.toArray(new Value[0]));
        return ConstantExpr.unique(new ConstantExpr.Shape(Opcode.GEP, type, flags, kept, sourceType, inRange));
    }
}
