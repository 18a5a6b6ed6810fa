package dev.irmill.x86.finish;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Op;
import java.util.List;

/**
 * Removes a compare whose flags are still there: from the end of the block's only predecessor, as in a three-way
 * branch, or from earlier in the block, as for several selects on one condition.
 */
public final class RepeatedCompares {
    private RepeatedCompares() {}

    /** The flags are then live across an edge, which the passes before this one assume they never are. */
    public static void run(MachineFunction function) {
        List<MachineBlock> blocks = function.blocks();
        blocks.forEach(block -> removeWithin(function, block.code()));
        for (int i = blocks.size() - 1; i > 0; i--) {
            MachineBlock block = blocks.get(i);
            if (block.predecessors().size() != 1
                    || block.isAddressTaken()
                    || block.code().isEmpty()) {
                continue;
            }
            int first = block.code().get(0);
            if (isPlainCompare(function, first)
                    && endsWith(function, block.predecessors().get(0).code(), first)) {
                block.code().remove(0);
            }
        }
    }

    private static void removeWithin(MachineFunction function, IntList code) {
        int standing = -1;
        int kept = 0;
        for (int i = 0; i < code.size(); i++) {
            int instruction = code.get(i);
            if (isPlainCompare(function, instruction)) {
                if (standing >= 0 && function.isIdentical(standing, instruction)) {
                    continue;
                }
                standing = instruction;
            } else if (standing >= 0 && !leavesAlone(function, instruction, standing)) {
                standing = -1;
            }
            code.set(kept++, instruction);
        }
        code.truncate(kept);
    }

    /** Whether an instruction changes neither the flags nor a register that the compare reads. */
    private static boolean leavesAlone(MachineFunction function, int instruction, int compare) {
        boolean moves = switch (Op.of(function.opcode(instruction))) {
            case CMOV, SET, LOAD, STORE, MOV_IMMEDIATE, MOVZB, LEA -> true;
            default -> false;
        };
        for (int i = 0; moves && i < function.operandCount(instruction); i++) {
            long written = function.operand(instruction, i);
            moves = !Operand.isDef(written)
                    || !(isRegister(function.operand(compare, 0), written)
                            || isRegister(function.operand(compare, 1), written));
        }
        return moves;
    }

    private static boolean isRegister(long operand, long register) {
        return Operand.isRegister(operand) && Operand.index(operand) == Operand.index(register);
    }

    private static boolean isPlainCompare(MachineFunction function, int instruction) {
        Op op = Op.of(function.opcode(instruction));
        return (op == Op.CMP || op == Op.TEST) && function.operandCount(instruction) == 2;
    }

    private static boolean endsWith(MachineFunction function, IntList code, int compare) {
        int last = code.size() - 1;
        while (last >= 0 && Op.of(function.opcode(code.get(last))).form() == Form.BRANCH) {
            last--;
        }
        return last >= 0 && function.isIdentical(code.get(last), compare);
    }
}
