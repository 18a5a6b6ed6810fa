package dev.irmill.x86.finish;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Op;
import java.util.List;

/** Removes a compare that starts a block whose only predecessor ended with the same one, as in a three-way branch. */
public final class RepeatedCompares {
    private RepeatedCompares() {}

    /** The flags are then live across an edge, which the passes before this one assume they never are. */
    public static void run(MachineFunction function) {
        List<MachineBlock> blocks = function.blocks();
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
