package dev.irmill.amdgpu.hazard;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayList;
import java.util.List;

/**
 * Pads the one pipeline hazard of RDNA3 that wave32 compute code can meet. The transcendental unit runs beside the
 * main one and its results are not forwarded to it: an instruction that reads one too soon gets the old value. A wait
 * for all vector results prevents that.
 *
 * <p>The other gfx11 hazards need wave64, {@code v_cmpx}, or graphics instructions, none of which is ever emitted.
 */
final class TranscendentalUse {
    /** The vector instructions that must stand between a transcendental and its user. */
    private static final int DELAY = 6;

    /** {@code s_waitcnt_depctr} with {@code va_vdst} at zero, and its other fields at their largest. */
    private static final int ALL_VECTOR_RESULTS = 0x0f9f;

    /** A result, and how many more vector instructions must pass before it can be read. */
    private record Recent(long register, int delay) {}

    private TranscendentalUse() {}

    static void pad(WaveCode wave) {
        MachineFunction code = wave.code();
        for (MachineBlock block : code.blocks()) {
            List<Recent> recent = new ArrayList<>();
            IntList padded = new IntList();
            for (int instruction : block.code().toArray()) {
                Op op = Op.of(code, instruction);
                boolean vector = op.isVectorAlu();
                if (!recent.isEmpty()
                        && (op.isBranch() || op.leavesFunction() || (vector && readsAny(code, instruction, recent)))) {
                    padded.add(wave.create(Op.S_WAITCNT_DEPCTR, Operands.word(ALL_VECTOR_RESULTS)));
                    recent.clear();
                }
                padded.add(instruction);
                if (vector) {
                    recent.replaceAll(result -> new Recent(result.register, result.delay - 1));
                    recent.removeIf(result -> result.delay == 0);
                }
                if (op.isTranscendental()) {
                    recent.add(new Recent(code.operand(instruction, 0), DELAY));
                }
            }
            block.setCode(padded);
        }
    }

    private static boolean readsAny(MachineFunction code, int instruction, List<Recent> recent) {
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long source = code.operand(instruction, i);
            for (Recent result : recent) {
                if (Operands.isVgpr(source) && Operand.isUse(source) && Operands.overlap(source, result.register)) {
                    return true;
                }
            }
        }
        return false;
    }
}
