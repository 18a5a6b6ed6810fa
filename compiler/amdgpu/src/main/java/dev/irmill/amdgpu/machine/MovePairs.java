package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;

/** Joins two moves in a row that fill an aligned pair of registers from another, or from a small constant. */
public final class MovePairs {
    private MovePairs() {}

    /** Runs on allocated code. */
    public static void join(WaveCode wave) {
        for (MachineBlock block : wave.code().blocks()) {
            IntList joined = new IntList();
            for (int instruction : block.code().toArray()) {
                int both = joined.isEmpty() ? -1 : join(wave, joined.last(), instruction);
                if (both >= 0) {
                    joined.removeLast();
                }
                joined.add(both >= 0 ? both : instruction);
            }
            block.setCode(joined);
        }
    }

    private static int join(WaveCode wave, int low, int high) {
        MachineFunction code = wave.code();
        Op op = Op.of(code, low);
        Op wide = op == Op.S_MOV_B32 ? Op.S_MOV_B64 : Op.V_MOV_B64;
        if ((op != Op.S_MOV_B32 && op != Op.V_MOV_B32)
                || Op.of(code, high) != op
                || !wave.processor().has(wide)) {
            return -1;
        }
        long result = pairOf(code.operand(low, 0), code.operand(high, 0));
        long source = pairOf(code.operand(low, 1), code.operand(high, 1));
        return result == Operands.NONE || source == Operands.NONE ? -1 : wave.create(wide, result, source);
    }

    private static long pairOf(long low, long high) {
        if (Operand.isImmediate(low)) {
            boolean small =
                    !Operands.isLiteral(low, 'l') && high == Operands.word(Operands.value(low) >> (Integer.SIZE - 1));
            return small ? low : Operands.NONE;
        }
        boolean numbered = Operands.isSgpr(low) || Operands.isVgpr(low);
        boolean neighbours = Operand.index(low) % 2 == 0 && high == Operand.withIndex(low, Operand.index(low) + 1);
        return numbered && neighbours ? Operand.part(low, 0, 2) : Operands.NONE;
    }
}
