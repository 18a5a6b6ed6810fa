package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;

/**
 * Tells RDNA which vector instructions depend on one that is still in the pipeline. The SIMD then turns to another wave
 * in the meantime; without the hint it stalls. The code is right either way.
 */
public final class DelayHints {
    /** How many instructions back a hint can name, on the main unit and on the transcendental one. */
    private static final int MAIN_DEPTH = 4;

    private static final int TRANSCENDENTAL_DEPTH = 3;

    /** After so many instructions any result has arrived. */
    private static final int LONGEST_LATENCY = 10;

    /** One hint can also serve a second instruction, up to so many further on. */
    private static final int LONGEST_SKIP = 5;

    private static final int SKIP_SHIFT = 4;
    private static final int SECOND_SHIFT = 7;

    private final WaveCode wave;
    private final MachineFunction code;

    private DelayHints(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
    }

    public static void insert(WaveCode wave) {
        if (wave.processor().has(Op.S_DELAY_ALU)) {
            wave.code().blocks().forEach(new DelayHints(wave)::insertWithin);
        }
    }

    private void insertWithin(MachineBlock block) {
        IntList output = new IntList();
        int open = -1;
        int settled = 0;
        for (int instruction : block.code().toArray()) {
            Op op = Op.of(code, instruction);
            int dependency = op.isVectorAlu() ? dependencyOf(instruction, output, settled) : 0;
            int skip = output.size() - open - 1;
            if (dependency > 0 && open >= 0 && skip <= LONGEST_SKIP) {
                int first = Operands.value(code.operand(output.get(open), 0));
                code.setOperand(
                        output.get(open), 0, Operands.word(first | skip << SKIP_SHIFT | dependency << SECOND_SHIFT));
                open = -1;
            } else if (dependency > 0) {
                open = output.size();
                output.add(wave.create(Op.S_DELAY_ALU, Operands.word(dependency)));
            }
            output.add(instruction);
            if (op.isAccess() || op.hasSideEffect() || op == Op.ADDRESS) {
                // These take long enough, or stand for several instructions.
                settled = output.size();
                open = -1;
            }
        }
        block.setCode(output);
    }

    /** The hint's number for the latest instruction whose result this one reads; 0 if there is none within reach. */
    private int dependencyOf(int instruction, IntList before, int settled) {
        int main = 0;
        int transcendental = 0;
        for (int i = before.size() - 1; i >= Math.max(settled, before.size() - LONGEST_LATENCY); i--) {
            Op op = Op.of(code, before.get(i));
            transcendental += op.isTranscendental() ? 1 : 0;
            main += op.isVectorAlu() && !op.isTranscendental() ? 1 : 0;
            if (op.isVectorAlu() && feeds(before.get(i), instruction)) {
                if (op.isTranscendental()) {
                    return transcendental <= TRANSCENDENTAL_DEPTH ? MAIN_DEPTH + transcendental : 0;
                }
                return main <= MAIN_DEPTH ? main : 0;
            }
        }
        return 0;
    }

    private boolean feeds(int writer, int reader) {
        for (int result = 0; result < Op.of(code, writer).results().length(); result++) {
            for (int i = 0; i < code.operandCount(reader); i++) {
                long source = code.operand(reader, i);
                if (Operand.isUse(source) && Operands.overlap(source, code.operand(writer, result))) {
                    return true;
                }
            }
        }
        return false;
    }
}
