package dev.irmill.x86.isa;

/**
 * The opcodes of the instructions of {@link Encodings}: a row's number, and the modifiers below.
 *
 * <p>Such an instruction lists its operands in its row's order, with three for an address. If it is {@link #TIED}, the
 * input that the result replaces follows the result. A mask register comes after the row's operands, and then whatever
 * registers the instruction uses without naming them.
 */
public final class Listed {
    /** Only the lanes that a mask register enables are written. */
    public static final int MASKED = 1;

    /** With {@link #MASKED}: the other lanes are cleared. */
    public static final int ZEROING = 1 << 1;

    /** The first operand is read as well as written. */
    public static final int TIED = 1 << 2;

    /** As a rounding: the mode is the current one, and no exception is raised. The four modes are 0 to 3. */
    public static final int QUIETLY = 4;

    /** As a rounding: the instruction says nothing of it. */
    public static final int AS_USUAL = -1;

    private static final int ROUNDING_SHIFT = 4;
    private static final int ROUNDING_MASK = 7;

    private Listed() {}

    public static int opcode(Encoding row, int modifiers, int rounding) {
        Op op = row.can(Encoding.WRITES_FLAGS) ? Op.LISTED_WITH_FLAGS : Op.LISTED;
        return Op.withDetail(op.code(0), row.number()) | modifiers | (rounding + 1) << ROUNDING_SHIFT;
    }

    public static boolean is(int opcode) {
        return Op.of(opcode).form() == Form.LISTED;
    }

    public static Encoding rowOf(int opcode) {
        return Encodings.numbered(Op.detail(opcode));
    }

    public static int rounding(int opcode) {
        return (opcode >> ROUNDING_SHIFT & ROUNDING_MASK) - 1;
    }
}
