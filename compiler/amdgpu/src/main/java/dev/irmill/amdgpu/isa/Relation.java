package dev.irmill.amdgpu.isa;

import dev.irmill.ir.Predicate;
import java.util.List;

/** What a compare tests, as the hardware numbers it: a bit for each outcome that makes it true. */
public final class Relation {
    public static final int LESS = 1;
    public static final int EQUAL = 2;
    public static final int GREATER = 4;
    public static final int UNORDERED = 8;
    public static final int NOT_EQUAL = LESS | GREATER;

    private static final List<String> NAMES =
            List.of("f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t");
    private static final List<String> SCALAR_ORDER = List.of("eq", "lg", "gt", "ge", "lt", "le");

    private Relation() {}

    public static int of(Predicate predicate) {
        int outcomes = predicate.outcomes();
        return ((outcomes & Predicate.LESS) != 0 ? LESS : 0)
                | ((outcomes & Predicate.EQUAL) != 0 ? EQUAL : 0)
                | ((outcomes & Predicate.GREATER) != 0 ? GREATER : 0)
                | ((outcomes & Predicate.UNORDERED) != 0 ? UNORDERED : 0);
    }

    /** The relation that gives the same answer with the operands exchanged. */
    public static int swapped(int relation) {
        int order = relation & NOT_EQUAL;
        return order == LESS || order == GREATER ? relation ^ NOT_EQUAL : relation;
    }

    /** The opcode's number once the relation is folded into it. */
    public static int number(Encoding compare, int relation) {
        return compare.number()
                + (compare.format() == Format.SOPC ? SCALAR_ORDER.indexOf(NAMES.get(relation)) : relation);
    }

    public static String mnemonic(Op compare, int relation) {
        boolean vectorInteger =
                compare.isVectorAlu() && !Operands.isFloat(compare.sources().charAt(0));
        String name = vectorInteger && relation == NOT_EQUAL ? "ne" : NAMES.get(relation);
        return compare.mnemonic().replace("_cmp_", "_cmp_" + name + "_");
    }
}
