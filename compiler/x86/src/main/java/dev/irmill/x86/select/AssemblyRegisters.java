package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.inline.InlineStatement;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.util.HashSet;
import java.util.Set;

/**
 * The general registers that one statement of inline assembly needs. They are checked when selection ends, since only
 * then is it known which ones the frame reserves.
 *
 * @param carrying the set of the named registers that carry operands, rather than being clobbered
 */
record AssemblyRegisters(int instruction, int carrying, boolean branches) {
    private static final int GENERAL = 0xffff & ~(1 << Registers.RSP);

    void check(Selection selection) {
        MachineFunction function = selection.function;
        int reserved = selection.frame.reservedRegisters();
        int fixed = 0;
        int outputs = 0;
        Set<Integer> apart = new HashSet<>();
        for (int i = 0; i < function.operandCount(instruction); i++) {
            long operand = function.operand(instruction, i);
            if (!Operand.isVirtual(operand) || function.registerClass(Operand.index(operand)) != Registers.GENERAL) {
                continue;
            }
            if (Operand.fixedRegister(operand) >= 0) {
                fixed |= 1 << Operand.fixedRegister(operand);
                continue;
            }
            outputs += Operand.isDef(operand) ? 1 : 0;
            if (Operand.has(operand, Operand.USE | Operand.EARLY | Operand.TIED)) {
                apart.add(Operand.index(operand));
            }
        }
        if (Math.max(outputs, apart.size()) > Integer.bitCount(GENERAL & ~reserved & ~fixed)) {
            throw selection.unsupported("inline assembly that needs more registers than there are");
        }
        if ((carrying & reserved) != 0 || (branches && (fixed & reserved) != 0)) {
            String register = Registers.name(Integer.numberOfTrailingZeros(fixed & reserved), Op.QUAD);
            throw selection.unsupported("inline assembly that needs " + register + " while the frame is found by it");
        }
        if (Op.of(function.opcode(instruction)) == Op.INLINE_ASM) {
            InlineStatement.of(function, instruction).guard(fixed & reserved);
        }
    }
}
