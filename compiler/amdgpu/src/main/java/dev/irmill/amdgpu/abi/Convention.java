package dev.irmill.amdgpu.abi;

import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.Operand;

/**
 * The registers of the calling convention, as LLVM's AMDGPU guide has them for flat scratch. Arguments and results are
 * in VGPRs, a word in each. Further arguments are on the stack, which grows upwards, from the stack pointer on. A callee
 * leaves the caller's inactive lanes alone, and neither side has a memory access under way when control passes.
 */
public final class Convention {
    public static final int ARGUMENT_REGISTERS = 31;
    public static final int RESULT_REGISTERS = 32;
    public static final int ITEM_IDS = Operands.FIRST_VGPR + 31;
    public static final int RETURN_ADDRESS = 30;
    public static final int STACK_ALIGNMENT = 16;

    /** Both are private addresses, and the same in all lanes. */
    public static final long STACK_POINTER = Operands.physical(32, 1);

    public static final long FRAME_POINTER = Operands.physical(33, 1);

    /** A function keeps this SGPR for the addresses of far spill slots. Nothing is passed in it. */
    static final int SLOT_ADDRESS = 3;

    /** Fewer would leave no register that outlives a call. */
    public static final int FEWEST_REGISTERS = 56;

    private static final int FIRST_PRESERVED_VGPR = Operands.FIRST_VGPR + 40;

    /** From there on, so many are preserved and so many are not, by turns. */
    private static final int STRIPE = 8;

    private Convention() {}

    /** Whether a register has its value again after a call. */
    public static boolean isPreserved(int register) {
        if (register < Operands.FIRST_VGPR) {
            return register >= Operand.index(STACK_POINTER) && register < Operands.VCC;
        }
        return register >= FIRST_PRESERVED_VGPR && (register - FIRST_PRESERVED_VGPR) / STRIPE % 2 == 0;
    }

    /** The preserved VGPRs, counted from 0. */
    public static int preservedVgpr(int index) {
        return FIRST_PRESERVED_VGPR + index / STRIPE * 2 * STRIPE + index % STRIPE;
    }

    /** Where a function gets an input. In place of the kernel's arguments it gets the hidden ones. */
    public static int registerOf(Input input) {
        return switch (input) {
            case DISPATCH_PTR -> 4;
            case QUEUE_PTR -> 6;
            case KERNARG_PTR -> 8;
            case DISPATCH_ID -> 10;
            case GROUP_X -> 12;
            case GROUP_Y -> 13;
            case GROUP_Z -> 14;
            case ITEM_X, ITEM_Y, ITEM_Z -> ITEM_IDS;
            case SCRATCH_INIT -> throw new IllegalArgumentException("only a kernel has " + input);
        };
    }
}
