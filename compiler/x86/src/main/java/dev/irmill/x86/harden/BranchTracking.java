package dev.irmill.x86.harden;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.isa.Op;
import java.util.BitSet;

/**
 * Puts {@code endbr64} wherever an indirect branch may land inside a function, for the processor's control-flow
 * enforcement. {@link EntryHooks} sees to the entry. A jump table's jump is marked {@code notrack} instead: its table
 * is read-only and its index checked.
 */
public final class BranchTracking {
    private BranchTracking() {}

    /** Runs when blocks no longer change. */
    public static void run(MachineFunction function) {
        BitSet pads = new BitSet();
        for (MachineBlock block : function.blocks()) {
            IntList code = block.code();
            for (int i = 0; i < code.size(); i++) {
                int instruction = code.get(i);
                int opcode = function.opcode(instruction);
                if (Op.of(opcode) == Op.SWITCH) {
                    function.setOpcode(instruction, opcode | Op.NO_TRACK);
                } else if (Op.of(opcode) == Op.CALL) {
                    long pad = function.operand(instruction, 1);
                    if (Operand.isBlock(pad)) {
                        pads.set(Operand.index(pad));
                    }
                    if ((opcode & Op.RETURNS_TWICE) != 0) {
                        // longjmp comes back here by a jump.
                        code.insert(i + 1, function.create(Op.ENDBR64.code()));
                    }
                }
            }
        }
        function.setCurrentLocation(null);
        for (MachineBlock block : function.blocks()) {
            if (pads.get(block.id()) || block.isAddressTaken()) {
                block.code().insert(0, function.create(Op.ENDBR64.code()));
            }
        }
    }
}
