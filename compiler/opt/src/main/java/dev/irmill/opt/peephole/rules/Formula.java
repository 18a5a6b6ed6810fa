package dev.irmill.opt.peephole.rules;

/**
 * A rule's guard, or an expression on its constants.
 *
 * <p>A formula is evaluated at a width that its context gives, and wraps at that width. A comparison works at the type
 * of the first constant or value that it mentions.
 *
 * @param number a literal's value, or the slot of a constant
 * @param typeSlot the slot whose type the formula has where no context gives one
 */
public record Formula(Primitive primitive, Formula[] arguments, long number, int typeSlot) {
    /** The operations that formulas are made of. The rules' prelude defines the others from these. */
    public enum Primitive {
        LITERAL("", 0),
        SLOT("", 0),
        CONTEXT_WIDTH("", 0),
        SIGN_BIT("SMIN", 0),
        EITHER("||", 1),
        BOTH("&&", 2),
        EQUAL("==", 3),
        NOT_EQUAL("!=", 3),
        BELOW("<", 3),
        AT_MOST("<=", 3),
        ABOVE(">", 3),
        AT_LEAST(">=", 3),
        LESS("<s", 3),
        LESS_OR_EQUAL("<=s", 3),
        GREATER(">s", 3),
        GREATER_OR_EQUAL(">=s", 3),
        OR("|", 4),
        XOR("^", 5),
        AND("&", 6),
        SHL("<<", 7),
        LSHR(">>", 7),
        ASHR(">>s", 7),
        ADD("+", 8),
        SUB("-", 8),
        MUL("*", 9),
        UDIV("/", 9),
        SDIV("/s", 9),
        UREM("%", 9),
        SREM("%s", 9),
        NOT("!", 0),
        CHOOSE("choose", 0),
        AS("as", 0),
        ZEXT("zext", 0),
        SEXT("sext", 0),
        CTZ("ctz", 0),
        CLZ("clz", 0),
        POPCOUNT("popcount", 0),
        WIDTH("width", 0),
        // Facts about values, as numbers.
        ZEROS("zeros", 0),
        ONES("ones", 0),
        HIGHEST("highest", 0),
        LOWEST("lowest", 0),
        SIGN_BITS("signBits", 0),
        // Facts about values, as truths.
        NON_NEGATIVE("nonNegative", 0),
        NEGATIVE("negative", 0),
        NON_ZERO("nonZero", 0),
        ONE_BIT("oneBit", 0),
        AT_MOST_ONE_BIT("atMostOneBit", 0),
        DISJOINT("disjoint", 0),
        NOT_POISON("notPoison", 0),
        NOT_UNDEF("notUndef", 0),
        IS_CONSTANT("isConstant", 0),
        IS_SCALAR("isScalar", 0);

        final String spelling;

        /** How tightly an infix operator binds; 0 for the others. */
        final int precedence;

        Primitive(String spelling, int precedence) {
            this.spelling = spelling;
            this.precedence = precedence;
        }

        boolean isComparison() {
            return precedence == EQUAL.precedence;
        }

        public boolean isTest() {
            return this == EITHER
                    || this == BOTH
                    || this == NOT
                    || isComparison()
                    || ordinal() >= NON_NEGATIVE.ordinal();
        }
    }

    private static final Formula[] NO_ARGUMENTS = {};

    static Formula literal(long value) {
        return new Formula(Primitive.LITERAL, NO_ARGUMENTS, value, Term.NO_SLOT);
    }

    static Formula slot(int slot) {
        return new Formula(Primitive.SLOT, NO_ARGUMENTS, slot, slot);
    }

    static Formula of(Primitive primitive, Formula... arguments) {
        int typeSlot = Term.NO_SLOT;
        boolean untyped = switch (primitive) {
            case ZEXT, SEXT, WIDTH, SIGN_BITS -> true;
            default -> primitive.isTest() && !primitive.isComparison();
        };
        int first = primitive == Primitive.CHOOSE ? 1 : 0;
        for (int i = first; i < arguments.length && !untyped && typeSlot == Term.NO_SLOT; i++) {
            typeSlot = arguments[i].typeSlot;
        }
        return new Formula(primitive, arguments, 0, typeSlot);
    }

    public Formula argument(int index) {
        return arguments[index];
    }

    /** The slot that an argument names. */
    public int slotAt(int index) {
        return (int) arguments[index].number;
    }
}
