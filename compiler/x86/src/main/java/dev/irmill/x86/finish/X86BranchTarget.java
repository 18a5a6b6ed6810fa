package dev.irmill.x86.finish;

import dev.irmill.codegen.branch.BranchTarget;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.x86.emit.InstructionSizes;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Trait;

/**
 * Describes x86 instructions to the branch folder. Epilogues are still part of their returns, so all blocks unwind
 * alike.
 */
public final class X86BranchTarget implements BranchTarget {
    private static final int CALL_BYTES = 5;
    private static final int SHORT_BRANCH_BYTES = 2;

    private final InstructionSizes sizes;
    private final int epilogueBytes;

    public X86BranchTarget(MachineFunction function, FrameLayout frame) {
        sizes = new InstructionSizes(function, frame);
        epilogueBytes = frame.epilogueBytes();
    }

    @Override
    public int jumpOpcode() {
        return Op.JMP.code();
    }

    @Override
    public boolean isConditionalBranch(MachineFunction function, int instruction) {
        return Op.of(function.opcode(instruction)) == Op.J;
    }

    @Override
    public int size(MachineFunction function, int instruction) {
        Op op = Op.of(function.opcode(instruction));
        return switch (op) {
            case JMP, J -> SHORT_BRANCH_BYTES;
            case RETURN -> epilogueBytes + 1;
            case TAIL_CALL -> epilogueBytes + CALL_BYTES;
            default -> op.form() == Form.PSEUDO ? CALL_BYTES : sizes.of(instruction);
        };
    }

    @Override
    public boolean mayMerge(MachineFunction function, int instruction) {
        Op op = Op.of(function.opcode(instruction));
        return switch (op) {
            case JMP_TO, SWITCH, BARRIER, INLINE_ASM -> false;
            case CALL -> function.operand(instruction, 2) != Op.NEVER_MERGED;
            // What reads the flags stays with what set them: a prologue may be put between two blocks.
            default -> !op.has(Trait.READS_FLAGS | Trait.CONDITIONAL);
        };
    }

    @Override
    public boolean mayPrecede(MachineFunction function, int instruction, int branch) {
        Op op = Op.of(function.opcode(instruction));
        return !op.has(Trait.WRITES_FLAGS) && op != Op.UNREACHABLE && op != Op.UD2;
    }
}
