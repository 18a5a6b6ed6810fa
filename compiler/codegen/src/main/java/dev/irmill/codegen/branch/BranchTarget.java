package dev.irmill.codegen.branch;

import dev.irmill.codegen.mir.MachineFunction;

/** What the {@link BranchFolder} must know of a target's instructions. */
public interface BranchTarget {
    /** The opcode of the unconditional jump, whose only operand is its block. */
    int jumpOpcode();

    /** Whether this is a conditional branch to one block, with no other effect. */
    boolean isConditionalBranch(MachineFunction function, int instruction);

    /** The instruction's size in bytes, or an estimate where that depends on the layout. */
    int size(MachineFunction function, int instruction);

    /**
     * Whether one copy can stand for two identical ones on different paths. Not so for what is convergent, returns
     * twice or changes how the frame is unwound, nor for an indirect jump, whose copies are predicted apart.
     */
    boolean mayMerge(MachineFunction function, int instruction);

    /** Whether an instruction that can be merged leaves all alone that a conditional branch reads. */
    boolean mayPrecede(MachineFunction function, int instruction, int branch);
}
