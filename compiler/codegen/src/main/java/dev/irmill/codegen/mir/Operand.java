package dev.irmill.codegen.mir;

/**
 * Packs a machine operand into a {@code long}, so that equal operands are equal numbers.
 *
 * <pre>
 *              63        32 31    24 23    17 16   10 9    4 3    0
 * register:   |   number   | fixed  | length | lane  | role | kind |
 * immediate:  |                 signed value                | kind |
 * all others: |   index    |            modifier            | kind |
 * </pre>
 *
 * A register operand can name part of a tuple of consecutive registers: {@code length} of them, from {@code lane} on.
 */
public final class Operand {
    /** An absent operand. It is both a kind and the whole operand. */
    public static final int NONE = 0;

    public static final int VIRTUAL = 1;
    public static final int PHYSICAL = 2;
    public static final int IMMEDIATE = 3;

    /** A block that control may go to, by id. */
    public static final int BLOCK = 4;

    /** A slot of the {@link Frame}. */
    public static final int SLOT = 5;

    /** An entry of {@link MachineFunction#reference}: a symbol, or whatever else the target keeps there. */
    public static final int REFERENCE = 6;

    /** The first of the kinds, up to 15, that a target defines for itself. */
    public static final int FIRST_TARGET_KIND = 7;

    /** Role: the register is read. */
    public static final int USE = 1 << 4;

    /** Role: the register is written, after all uses are read. */
    public static final int DEF = 1 << 5;

    /** Role, with {@link #DEF}: the register is written before the uses are read, and so differs from them all. */
    public static final int EARLY = 1 << 6;

    /** Role, with {@link #DEF}: the result replaces the next operand, so it may share a register with that alone. */
    public static final int TIED = 1 << 7;

    /** Role, with {@link #USE}: the value may be read from a slot instead. */
    public static final int FOLDABLE = 1 << 8;

    /** Role, with {@link #TIED}: the next two operands may change places. */
    public static final int COMMUTES = 1 << 9;

    private static final int KIND_BITS = 4;
    private static final int KIND_MASK = 0xf;
    private static final int LANE_SHIFT = 10;
    private static final int LENGTH_SHIFT = 17;
    private static final int TUPLE_MASK = 0x7f;
    private static final int FIXED_SHIFT = 24;
    private static final int FIXED_MASK = 0xff;
    private static final int INDEX_SHIFT = 32;

    private Operand() {}

    /** An operand of any kind but an immediate. The modifier has 28 bits, whose meaning is the target's. */
    public static long of(int kind, int index, int modifier) {
        return (long) index << INDEX_SHIFT | Integer.toUnsignedLong(modifier << KIND_BITS | kind);
    }

    public static long virtual(int register, int role) {
        return (long) register << INDEX_SHIFT | role | VIRTUAL;
    }

    public static long physical(int register, int role) {
        return (long) register << INDEX_SHIFT | role | PHYSICAL;
    }

    public static long use(int virtualRegister) {
        return virtual(virtualRegister, USE);
    }

    public static long def(int virtualRegister) {
        return virtual(virtualRegister, DEF);
    }

    /** A signed number of at most 60 bits. Wider ones take two operands. */
    public static long immediate(long value) {
        assert value << KIND_BITS >> KIND_BITS == value;
        return value << KIND_BITS | IMMEDIATE;
    }

    public static long block(MachineBlock block) {
        return of(BLOCK, block.id(), 0);
    }

    public static long slot(int slot) {
        return of(SLOT, slot, 0);
    }

    public static int kind(long operand) {
        return (int) operand & KIND_MASK;
    }

    public static boolean isVirtual(long operand) {
        return kind(operand) == VIRTUAL;
    }

    public static boolean isPhysical(long operand) {
        return kind(operand) == PHYSICAL;
    }

    public static boolean isRegister(long operand) {
        return isVirtual(operand) || isPhysical(operand);
    }

    public static boolean isImmediate(long operand) {
        return kind(operand) == IMMEDIATE;
    }

    public static boolean isBlock(long operand) {
        return kind(operand) == BLOCK;
    }

    /** The number of a register, block, slot or reference. */
    public static int index(long operand) {
        return (int) (operand >> INDEX_SHIFT);
    }

    public static int modifier(long operand) {
        return (int) operand >>> KIND_BITS;
    }

    /** The value of an immediate. */
    public static long value(long operand) {
        return operand >> KIND_BITS;
    }

    /** Whether a register operand has any of these roles. */
    public static boolean has(long register, int role) {
        return (register & role) != 0;
    }

    public static boolean isUse(long operand) {
        return isRegister(operand) && has(operand, USE);
    }

    public static boolean isDef(long operand) {
        return isRegister(operand) && has(operand, DEF);
    }

    /** The same operand, naming another register, block, slot or reference of its kind. */
    public static long withIndex(long operand, int index) {
        return (long) index << INDEX_SHIFT | Integer.toUnsignedLong((int) operand);
    }

    /** A register operand narrowed to {@code length} registers of its tuple, from {@code lane} on. */
    public static long part(long register, int lane, int length) {
        long cleared = register & ~(TUPLE_MASK << LANE_SHIFT | TUPLE_MASK << LENGTH_SHIFT);
        return cleared | (long) lane << LANE_SHIFT | (long) (length - 1) << LENGTH_SHIFT;
    }

    public static int lane(long register) {
        return (int) register >>> LANE_SHIFT & TUPLE_MASK;
    }

    /** How many consecutive registers the operand names: 1 unless {@link #part} said otherwise. */
    public static int length(long register) {
        return ((int) register >>> LENGTH_SHIFT & TUPLE_MASK) + 1;
    }

    /** A virtual register operand that must be given this physical register, which is below 255. */
    public static long fixed(long virtual, int physical) {
        return virtual | (long) (physical + 1) << FIXED_SHIFT;
    }

    /** The physical register that a virtual operand must be given, or -1. */
    public static int fixedRegister(long virtual) {
        return ((int) virtual >>> FIXED_SHIFT & FIXED_MASK) - 1;
    }

    /** A spelling for messages and dumps. */
    public static String toString(long operand) {
        return switch (kind(operand)) {
            case NONE -> "_";
            case VIRTUAL, PHYSICAL -> registerToString(operand);
            case IMMEDIATE -> "#" + value(operand);
            case BLOCK -> "b" + index(operand);
            case SLOT -> "slot" + index(operand);
            case REFERENCE -> "ref" + index(operand);
            default -> "k" + kind(operand) + "(" + index(operand) + "," + modifier(operand) + ")";
        };
    }

    private static String registerToString(long operand) {
        String name = (has(operand, DEF) ? "=" : "") + (isVirtual(operand) ? "v" : "r") + index(operand);
        boolean whole = lane(operand) == 0 && length(operand) == 1;
        String part = whole ? "" : "[" + lane(operand) + "+" + length(operand) + "]";
        return name + part + (fixedRegister(operand) < 0 ? "" : ":r" + fixedRegister(operand));
    }
}
