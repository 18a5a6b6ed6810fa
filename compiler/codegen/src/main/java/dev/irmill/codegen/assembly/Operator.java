package dev.irmill.codegen.assembly;

/** The binary operators of expressions. A comparison gives -1 if it holds. */
public enum Operator {
    // Where one spelling begins another, the longer stands first.
    LOGICAL_OR("||", 1),
    LOGICAL_AND("&&", 2),
    EQUAL("==", 3),
    UNEQUAL("!=", 3),
    DIFFERENT("<>", 3),
    AT_MOST("<=", 3),
    AT_LEAST(">=", 3),
    SHIFT_LEFT("<<", 6),
    SHIFT_RIGHT(">>", 6),
    LESS("<", 3),
    GREATER(">", 3),
    ADD("+", 4),
    SUBTRACT("-", 4),
    OR("|", 5),
    AND("&", 5),
    XOR("^", 5),
    OR_NOT("!", 5),
    MULTIPLY("*", 6),
    DIVIDE("/", 6),
    REMAINDER("%", 6);

    final String spelling;

    /** As in the GNU assembler, where bitwise operators bind more tightly than sums. */
    final int precedence;

    Operator(String spelling, int precedence) {
        this.spelling = spelling;
        this.precedence = precedence;
    }

    boolean isDefinedFor(long right) {
        return right != 0 || (this != DIVIDE && this != REMAINDER);
    }

    long apply(long left, long right) {
        boolean shiftsAllOut = right < 0 || right >= Long.SIZE;
        return switch (this) {
            case LOGICAL_OR -> left != 0 || right != 0 ? 1 : 0;
            case LOGICAL_AND -> left != 0 && right != 0 ? 1 : 0;
            case EQUAL -> truth(left == right);
            case UNEQUAL, DIFFERENT -> truth(left != right);
            case AT_MOST -> truth(left <= right);
            case AT_LEAST -> truth(left >= right);
            case LESS -> truth(left < right);
            case GREATER -> truth(left > right);
            case SHIFT_LEFT -> shiftsAllOut ? 0 : left << right;
            case SHIFT_RIGHT -> shiftsAllOut ? 0 : left >>> right;
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case OR -> left | right;
            case AND -> left & right;
            case XOR -> left ^ right;
            case OR_NOT -> left | ~right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
        };
    }

    private static long truth(boolean holds) {
        return holds ? -1 : 0;
    }
}
