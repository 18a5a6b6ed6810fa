package dev.irmill.x86.finish;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.x86.isa.Op;

/**
 * Gives every SSE instruction of a function for AVX its VEX encoding. The older one keeps the upper half of its
 * destination, and so waits for it, or makes the processor save and restore all upper halves.
 */
public final class AvxForms {
    private AvxForms() {}

    public static void run(MachineFunction function) {
        for (MachineBlock block : function.blocks()) {
            IntList code = block.code();
            for (int i = 0; i < code.size(); i++) {
                int opcode = function.opcode(code.get(i));
                if (Op.of(opcode).hasVexForm()) {
                    function.setOpcode(code.get(i), opcode | Op.VEX);
                }
            }
        }
    }
}
