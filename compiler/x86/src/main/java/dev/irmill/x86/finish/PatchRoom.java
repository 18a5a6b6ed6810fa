package dev.irmill.x86.finish;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.object.StackMap;
import dev.irmill.x86.isa.Op;

/** Puts no-operations in the place of each call whose stack map asks for room. The last keeps the call's operands. */
public final class PatchRoom {
    private PatchRoom() {}

    public static void run(MachineFunction function) {
        for (MachineBlock block : function.blocks()) {
            IntList code = new IntList(block.code().size());
            for (int i = 0; i < block.code().size(); i++) {
                int instruction = block.code().get(i);
                StackMap map = StackMap.of(function, instruction);
                if (map != null && map.room() > 0) {
                    function.setCurrentLocation(function.location(instruction));
                    function.setOpcode(instruction, Op.NOP.code());
                    for (int bytes = 1; bytes < map.room(); bytes++) {
                        code.add(function.create(Op.NOP.code()));
                    }
                }
                code.add(instruction);
            }
            block.setCode(code);
        }
    }
}
