package dev.irmill.x86.rules;

import dev.irmill.ir.Type;
import dev.irmill.ir.VectorType;
import dev.irmill.x86.plan.Source;
import java.util.List;

/** Sets of types as bits of an int. A vector is known by its lanes, and a pointer counts as an {@code i64}. */
final class TypeSets {
    static final int ANY = -1;

    private static final List<String> SCALARS = List.of("i1", "i8", "i16", "i32", "i64", "f32", "f64");
    private static final int OTHER = SCALARS.size();
    private static final int VECTORS = Byte.SIZE;
    private static final int INTEGERS = 0x1f;
    private static final int MASK = 1 << VECTORS;
    private static final int LONG_MASK = 1 << (2 * VECTORS);

    private TypeSets() {}

    /** The set that holds only this type. */
    static int of(Type type) {
        if (!(type instanceof VectorType vector)) {
            return 1 << indexOf(type);
        }
        int index = indexOf(vector.element());
        return (index == 0 && vector.length() > Short.SIZE) ? LONG_MASK : MASK << index;
    }

    private static int indexOf(Type scalar) {
        int bits = Source.laneBits(scalar);
        if (scalar.isFloat()) {
            if (bits == Float.SIZE) {
                return 5;
            }
            return bits == Double.SIZE ? 6 : OTHER;
        }
        return switch (bits) {
            case 1 -> 0;
            case Byte.SIZE -> 1;
            case Short.SIZE -> 2;
            case Integer.SIZE -> 3;
            case Long.SIZE -> 4;
            default -> OTHER;
        };
    }

    /** Of words that {@code |} joins; 0 if they name no types. */
    static int named(String words) {
        int set = 0;
        for (String word : words.split("\\|", -1)) {
            set |= switch (word) {
                case "" -> ANY;
                case "int" -> INTEGERS;
                case "v" -> 0xfe << VECTORS;
                case "mask" -> MASK;
                case "longmask" -> LONG_MASK;
                case "vi1" -> MASK | LONG_MASK;
                default -> {
                    boolean vector = word.startsWith("v");
                    int index = SCALARS.indexOf(vector ? word.substring(1) : word);
                    yield index < 0 ? 0 : 1 << (vector ? VECTORS + index : index);
                }
            };
        }
        return set;
    }
}
