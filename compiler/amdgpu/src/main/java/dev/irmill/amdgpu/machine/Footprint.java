package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.BitSet;

/** The physical registers that some instructions read and write, which tell whether another can move past them. */
final class Footprint {
    private final MachineFunction code;
    private final BitSet read = new BitSet();
    private final BitSet written = new BitSet();
    private boolean barrier;

    Footprint(MachineFunction code) {
        this.code = code;
    }

    void add(int instruction) {
        barrier |= Op.of(code, instruction).hasSideEffect();
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            if (Operand.isPhysical(operand)) {
                (Operand.isDef(operand) ? written : read)
                        .set(Operand.index(operand), Operand.index(operand) + Operand.length(operand));
            }
        }
    }

    /** Whether no vector instruction may pass them: they change the active lanes or the mode, or order memory. */
    boolean isBarrier() {
        return barrier || written.get(Operands.EXEC);
    }

    boolean conflictsWith(int instruction) {
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            for (int lane = 0; Operand.isPhysical(operand) && lane < Operand.length(operand); lane++) {
                int register = Operand.index(operand) + lane;
                if (written.get(register) || (Operand.isDef(operand) && read.get(register))) {
                    return true;
                }
            }
        }
        return false;
    }
}
