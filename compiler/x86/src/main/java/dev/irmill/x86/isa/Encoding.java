package dev.irmill.x86.isa;

import dev.irmill.opt.machine.Feature;
import java.util.List;

/**
 * One row of the long instruction table: an instruction with one list of operands, in one encoding. {@link Encodings}
 * finds the rows, and {@link Listed} makes an opcode of one.
 *
 * @param number identifies the row in an opcode
 * @param operands in the manual's order, the destination first
 * @param features the set of {@link Feature}s that it needs
 * @param memoryBytes how much of memory it reads or writes, if its rm operand is there
 * @param suffix what the mnemonic takes in AT&amp;T syntax if only the size of memory tells it from another row
 */
public record Encoding(
        int number,
        String mnemonic,
        List<Slot> operands,
        long features,
        Bits bits,
        int memoryBytes,
        String suffix,
        int abilities) {
    // The abilities.
    public static final int WRITES_FLAGS = 1;
    public static final int MASKS = 1 << 1;
    public static final int ZEROES = 1 << 2;
    public static final int ROUNDS = 1 << 3;
    public static final int SUPPRESSES_EXCEPTIONS = 1 << 4;

    /** The prefix that holds the upper bits of the registers' numbers. */
    public enum Scheme {
        LEGACY,
        VEX,
        EVEX
    }

    /** Where an operand goes in the instruction's bytes. */
    public enum Field {
        REGISTER,
        RM,
        /** An address whose index is a vector register, of the slot's shape. */
        VECTOR_INDEX,
        /** The further source in a VEX or EVEX prefix. */
        VVVV,
        /** A register in the upper half of the immediate byte. */
        UPPER_IMMEDIATE,
        IMMEDIATE
    }

    /** One operand. Its shape is {@link Shape#MEMORY} if it cannot be a register. */
    public record Slot(Field field, Shape shape, boolean takesMemory) {}

    /**
     * The constant bits.
     *
     * @param prefix 0x66, 0xf2, 0xf3 or 0
     * @param map 0 for one-byte opcodes, and 1 to 3 for those after 0F, 0F 38 and 0F 3A
     * @param opcode one byte, or two if the ModRM byte is constant
     * @param digit what stands in the ModRM byte in place of a register, or {@link Op#NO_DIGIT}
     * @param size one of {@link Op}'s sizes; {@code QUAD} sets the W bit, and {@code WORD} adds its prefix
     * @param length the L bits
     * @param displacementUnit by how much a one-byte displacement is multiplied
     */
    public record Bits(
            Scheme scheme, int prefix, int map, int opcode, int digit, int size, int length, int displacementUnit) {}

    /** Whether it has any of these abilities. */
    public boolean can(int ability) {
        return (abilities & ability) != 0;
    }

    /** Whether it names a ymm or zmm register. */
    public boolean isWide() {
        for (Slot slot : operands) {
            if (slot.shape() == Shape.YMM || slot.shape() == Shape.ZMM) {
                return true;
            }
        }
        return false;
    }
}
