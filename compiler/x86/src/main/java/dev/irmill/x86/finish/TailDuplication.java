package dev.irmill.x86.finish;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.x86.isa.Op;
import java.util.List;

/**
 * Replaces a jump by a copy of its target, where that is a short block that ends in a computed jump or a return.
 *
 * <p>Front ends lead all of an interpreter's computed gotos through one block. Copying it back gives each handler its
 * own indirect jump, which saves a taken branch and is predicted apart.
 */
public final class TailDuplication {
    private static final int LONGEST_DISPATCH = 12;
    private static final int LONGEST_RETURN = 3;

    /** The largest product of a dispatch block's predecessors and successors. */
    private static final int MOST_EDGES = 100_000;

    private TailDuplication() {}

    /** Returns are copied only if they are {@code cheap}: if the function has no epilogue to speak of. */
    public static void run(MachineFunction function, boolean cheap) {
        List<MachineBlock> blocks = function.blocks();
        boolean[] absorbed = new boolean[function.blockCount()];
        boolean changed = false;
        for (int i = 0; i < blocks.size(); i++) {
            MachineBlock block = blocks.get(i);
            IntList code = block.code();
            if (block.successors().size() != 1 || function.opcode(code.last()) != Op.JMP.code() || block.isCold()) {
                continue;
            }
            MachineBlock target = block.successors().get(0);
            boolean fallsThrough = i + 1 < blocks.size() && blocks.get(i + 1) == target;
            if (!fallsThrough && !absorbed[target.id()] && isWorthCopying(function, target, cheap)) {
                code.removeLast();
                for (int at = 0; at < target.code().size(); at++) {
                    code.add(function.copy(target.code().get(at)));
                }
                absorbed[block.id()] = true;
                changed = true;
            }
        }
        if (changed) {
            function.recomputeEdges();
            MachineBlock entry = blocks.get(0);
            blocks.removeIf(block -> block != entry && block.predecessors().isEmpty() && !block.isAddressTaken());
            function.recomputePredecessors();
        }
    }

    private static boolean isWorthCopying(MachineFunction function, MachineBlock target, boolean cheapReturns) {
        IntList code = target.code();
        for (int i = 0; i < Math.min(code.size(), LONGEST_DISPATCH); i++) {
            if (function.opcode(code.get(i)) == Op.INLINE_ASM.code()) {
                return false; // It may be long, or define a label.
            }
        }
        Op last = code.isEmpty() ? Op.NOP : Op.of(function.opcode(code.last()));
        if (last == Op.RETURN) {
            return cheapReturns && code.size() <= LONGEST_RETURN;
        }
        long edges = (long) target.predecessors().size() * target.successors().size();
        return last == Op.JMP_TO && code.size() <= LONGEST_DISPATCH && edges <= MOST_EDGES;
    }
}
