package dev.irmill.x86.emit;

import dev.irmill.codegen.dwarf.Location;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.variables.DebugTarget;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;

/** The registers and the frame of one function, as a debugger numbers and finds them. */
public final class X86DebugTarget implements DebugTarget {
    private static final int DWARF_XMM0 = 17;

    private final MachineFunction function;
    private final FrameLayout frame;
    private final Registers registers = new Registers(0, true);

    public X86DebugTarget(MachineFunction function, FrameLayout frame) {
        this.function = function;
        this.frame = frame;
    }

    @Override
    public int numberOf(int register) {
        return Registers.isSse(register) ? register - Registers.XMM0 + DWARF_XMM0 : Registers.dwarfNumber(register);
    }

    @Override
    public int baseOf(int slot) {
        return frame.liesBelowGap(slot) ? Registers.dwarfNumber(frame.baseRegister(slot)) : Location.Builder.FRAME_BASE;
    }

    @Override
    public int offsetOf(int slot) {
        return frame.liesBelowGap(slot)
                ? frame.displacement(slot)
                : function.frame().offset(slot);
    }

    @Override
    public long writtenBy(int instruction) {
        int opcode = function.opcode(instruction);
        long written = registers.clobbers(opcode);
        for (int index = 0; index < function.operandCount(instruction); index++) {
            long operand = function.operand(instruction, index);
            if (Operand.isPhysical(operand) && (Operand.isDef(operand) || Op.of(opcode) == Op.XCHG)) {
                written |= 1L << Operand.index(operand);
            }
        }
        return written;
    }

    @Override
    public boolean isCall(int instruction) {
        return registers.isCall(function.opcode(instruction));
    }
}
