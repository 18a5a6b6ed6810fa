package dev.irmill.opt.memory;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;

/** Questions about stack slots. */
public final class Allocas {
    private static final long MAX_SIZE = 1L << 40;

    private Allocas() {}

    /** The bytes that an alloca reserves; -1 if that is not a modest constant, or the instruction is no alloca. */
    public static long fixedSize(Instruction instruction, DataLayout layout) {
        if (instruction.opcode() != Opcode.ALLOCA
                || instruction.has(Flags.INALLOCA)
                || instruction.sourceType().isScalable()
                || !(instruction.operand(0) instanceof ConstantInt count)
                || !count.fitsLong()) {
            return -1;
        }
        long element = layout.allocSize(instruction.sourceType());
        boolean modest = element >= 0 && count.unsigned() >= 0 && count.unsigned() <= MAX_SIZE / Math.max(1, element);
        return modest ? element * count.unsigned() : -1;
    }
}
