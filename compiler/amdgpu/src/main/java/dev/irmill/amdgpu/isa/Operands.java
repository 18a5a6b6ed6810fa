package dev.irmill.amdgpu.isa;

import dev.irmill.codegen.mir.Operand;

/**
 * This target's use of the machine IR's operands.
 *
 * <p>Physical registers have the numbers that encode them as sources on RDNA. An immediate is a signed 32-bit word: for a
 * 64-bit integer source it is sign-extended, and for a double it is the high word above zeros.
 */
public final class Operands {
    public static final int VCC = 106;
    public static final int EXEC = 126;
    public static final int FIRST_VGPR = 256;
    public static final int REGISTER_FILE = 512;

    public static final long NONE = Operand.NONE;
    public static final long ZERO = Operand.immediate(0);
    public static final long ALL_ONES = Operand.immediate(-1);

    /** Reads as zero, and discards what is written. Only RDNA has it. */
    public static final long NULL = Operand.physical(124, Operand.USE);

    public static final long M0 = Operand.physical(125, Operand.USE);

    /** The two words of the address of a wave's scratch, where a kernel sets that up. */
    public static final int FLAT_SCRATCH = 102;

    /** Where RDNA4 keeps the id of the work-group along x, and those along y and z in two halves. */
    public static final long TTMP9 = Operand.physical(117, Operand.USE);

    public static final long TTMP7 = Operand.physical(115, Operand.USE);

    /** 64-bit sources whose high words are those of the flat addresses of LDS and of scratch. */
    public static final long SHARED_BASE = Operand.physical(235, Operand.USE);

    public static final long PRIVATE_BASE = Operand.physical(237, Operand.USE);

    /** The source modifiers take two role bits that only the shared allocator gives a meaning. */
    public static final int NEGATED = Operand.FOLDABLE;

    public static final int ABSOLUTE = Operand.COMMUTES;
    public static final int MODIFIERS = NEGATED | ABSOLUTE;

    /** The source code of a constant that follows the instruction. */
    public static final int LITERAL = 255;

    public static final int FIRST_INLINE_FLOAT = 240;
    private static final int INLINE_ZERO = 128;
    private static final int LARGEST_INLINE = 64;
    private static final int SMALLEST_INLINE = -16;

    /** 0.5, 1, 2 and 4, each followed by its negative, and then the reciprocal of two pi. */
    private static final int[] INLINE_HALVES = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118};

    private static final int[] INLINE_FLOATS = {
        0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983
    };
    private static final int[] INLINE_DOUBLES = {
        0x3fe00000, 0xbfe00000, 0x3ff00000, 0xbff00000, 0x40000000, 0xc0000000, 0x40100000, 0xc0100000
    };

    private static final int ROLES = Operand.USE | Operand.DEF | Operand.EARLY | MODIFIERS;

    private Operands() {}

    public static long word(int value) {
        return Operand.immediate(value);
    }

    public static int value(long immediate) {
        return (int) Operand.value(immediate);
    }

    /** A register that is read, as one that is written. */
    public static long written(long register) {
        return (register & ~ROLES) | Operand.DEF;
    }

    /** A register in any role, as a plain source. */
    public static long read(long register) {
        return (register & ~ROLES) | Operand.USE;
    }

    /** Some of the registers that an operand names, counted from its first. */
    public static long slice(long virtual, int first, int length) {
        return rename(virtual, Operand.virtual(Operand.index(virtual), 0), Operand.lane(virtual) + first, length);
    }

    /** Another register in this operand's roles. */
    public static long rename(long operand, long register, int lane, int length) {
        return Operand.part(register, lane, length) | (operand & ROLES);
    }

    /** Physical registers, as a source. */
    public static long physical(int first, int length) {
        return Operand.part(Operand.physical(first, Operand.USE), 0, length);
    }

    /** Whether the operand names numbered SGPRs or VCC. */
    public static boolean isSgpr(long physical) {
        return Operand.isPhysical(physical) && Operand.index(physical) <= VCC + 1;
    }

    public static boolean isVgpr(long physical) {
        return Operand.isPhysical(physical) && Operand.index(physical) >= FIRST_VGPR;
    }

    /** Whether two physical operands share a register. */
    public static boolean overlap(long first, long second) {
        return Operand.index(first) < Operand.index(second) + Operand.length(second)
                && Operand.index(second) < Operand.index(first) + Operand.length(first);
    }

    /** Whether a letter of a signature stands for a floating-point source. */
    public static boolean isFloat(char type) {
        return type == 'h' || type == 'f' || type == 'd';
    }

    /** The source code of a constant of this type: an inline constant's, or {@link #LITERAL}. */
    public static int constantCode(int value, char type) {
        int integer = type == 'h' ? (short) value : value;
        if (integer >= SMALLEST_INLINE && integer <= LARGEST_INLINE && (type != 'd' || value == 0)) {
            return INLINE_ZERO + (integer >= 0 ? integer : LARGEST_INLINE - integer);
        }
        int[] floats = type == 'h' ? INLINE_HALVES : type == 'd' ? INLINE_DOUBLES : INLINE_FLOATS;
        for (int i = 0; i < floats.length && type != 'l'; i++) {
            if (floats[i] == value) {
                return FIRST_INLINE_FLOAT + i;
            }
        }
        return LITERAL;
    }

    public static boolean isLiteral(long operand, char type) {
        return Operand.isImmediate(operand) && constantCode(value(operand), type) == LITERAL;
    }
}
