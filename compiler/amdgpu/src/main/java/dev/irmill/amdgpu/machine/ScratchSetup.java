package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.abi.Input;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;

/**
 * Does for gfx90a what later processors do by themselves. The kernel adds its wave's offset to the address of the
 * queue's scratch; and since a scratch instruction cannot do without an address register, one SGPR is kept at zero.
 */
public final class ScratchSetup {
    private ScratchSetup() {}

    /** Runs after allocation, when it is known whether the kernel has private memory. */
    public static void insert(WaveCode wave, KernelInterface kernel) {
        if (!wave.generation().setsUpScratch() || !kernel.isKernel() || kernel.privateBytes() == 0) {
            return;
        }
        long low = Operands.physical(kernel.registerOf(Input.SCRATCH_INIT), 1);
        long high = Operands.physical(kernel.registerOf(Input.SCRATCH_INIT) + 1, 1);
        long offset = Operands.physical(kernel.scratchOffsetRegister(), 1);
        IntList entry = wave.code().blocks().get(0).code();
        entry.insert(0, wave.create(Op.S_ADD_U32, Operand.physical(Operands.FLAT_SCRATCH, Operand.DEF), low, offset));
        entry.insert(
                1,
                wave.create(
                        Op.S_ADDC_U32, Operand.physical(Operands.FLAT_SCRATCH + 1, Operand.DEF), high, Operands.ZERO));
        if (supplyBases(wave, kernel.framePointer())) {
            entry.insert(2, wave.create(Op.S_MOV_B32, Operands.written(kernel.framePointer()), Operands.ZERO));
        }
    }

    /** Returns whether any access needed one. */
    private static boolean supplyBases(WaveCode wave, long zero) {
        MachineFunction code = wave.code();
        boolean any = false;
        for (MachineBlock block : code.blocks()) {
            for (int i = 0; i < block.code().size(); i++) {
                int instruction = block.code().get(i);
                Op op = Op.of(code, instruction);
                Access access = op.isAccess() ? Access.of(code, instruction) : null;
                if (access != null
                        && access.space() == Space.SCRATCH
                        && access.address() == Operands.NONE
                        && access.base() == Operands.NONE) {
                    block.code().set(i, wave.create(op, access.withBase(zero).operands()));
                    any = true;
                }
            }
        }
        return any;
    }
}
