package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.emit.Encoder;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.codegen.branch.BranchTarget;
import dev.irmill.codegen.mir.MachineFunction;

/**
 * Describes the wave's branches to the shared branch folder. Once {@code exec} is written by ordinary instructions, a
 * wave is one thread, and two identical instructions do the same whichever lanes are active.
 */
public final class WaveBranches implements BranchTarget {
    private final Generation generation;

    public WaveBranches(Generation generation) {
        this.generation = generation;
    }

    @Override
    public int jumpOpcode() {
        return Op.S_BRANCH.ordinal();
    }

    @Override
    public boolean isConditionalBranch(MachineFunction code, int instruction) {
        Op op = Op.of(code, instruction);
        return op.isBranch() && op != Op.S_BRANCH;
    }

    @Override
    public int size(MachineFunction code, int instruction) {
        return Encoder.sizeOf(code, generation, instruction);
    }

    @Override
    public boolean mayMerge(MachineFunction code, int instruction) {
        return !Op.of(code, instruction).mnemonic().startsWith("s_barrier");
    }

    /** Nothing but scalar code goes before a test of {@code exec}: vector code would then run without lanes. */
    @Override
    public boolean mayPrecede(MachineFunction code, int instruction, int branch) {
        return Op.of(code, branch).readsScc() && !Op.of(code, instruction).writesScc();
    }
}
