package dev.irmill.codegen.regalloc;

/**
 * The instructions that the allocator inserts. The target replaces them by its own, which must leave the condition
 * flags and all other registers as they were. A place is a physical register or a slot.
 */
public final class Pseudo {
    /** [to place, from place, register class]. */
    public static final int MOVE = -1;

    /** [register, register]. */
    public static final int SWAP = -2;

    /** [to place, the number of a virtual register of {@link Recipes}]. */
    public static final int REMAKE = -3;

    private Pseudo() {}

    public static String nameOf(int opcode) {
        if (opcode == MOVE) {
            return "MOVE";
        }
        return opcode == SWAP ? "SWAP" : "REMAKE";
    }
}
