package dev.irmill.amdgpu.hazard;

import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.isa.Format;
import dev.irmill.amdgpu.isa.ForwardFlow;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Pads the hazard of RDNA4. Its vector unit keeps the pairs of SGPRs that it has read in a cache. Once a pair is there,
 * a new value of it is not forwarded: a reader must wait until the writing unit has finished with all SGPRs.
 */
final class ScalarForwarding {
    /** {@code s_wait_alu} for nothing, and its fields that wait for the writes of each unit when they are zero. */
    private static final int NO_WAIT = 0xff9f;

    private static final int PAIRS = 64;
    private static final int SCALAR_WRITES = 1;
    private static final int VCC_WRITES = 2;
    private static final int VECTOR_WRITES = 7 << 9;

    /** The pairs that may be cached, and the registers among them with a write under way from each unit. */
    private record State(BitSet cachedPairs, BitSet byScalar, BitSet byVector) {
        State() {
            this(new BitSet(), new BitSet(), new BitSet());
        }

        /** Allows for another path as well. True if that changes anything. */
        boolean include(State other) {
            int before = size();
            cachedPairs.or(other.cachedPairs);
            byScalar.or(other.byScalar);
            byVector.or(other.byVector);
            return size() > before;
        }

        private int size() {
            return cachedPairs.cardinality() + byScalar.cardinality() + byVector.cardinality();
        }
    }

    private final WaveCode wave;
    private final MachineFunction code;

    private ScalarForwarding(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
    }

    static void pad(WaveCode wave) {
        ForwardFlow.rewrite(wave.code(), State::new, State::include, new ScalarForwarding(wave)::walk);
    }

    private void walk(MachineBlock block, State state, @Nullable IntList output) {
        if (block.predecessors().isEmpty() && !wave.isKernel()) {
            state.cachedPairs.set(0, PAIRS);
            state.byScalar.set(Convention.RETURN_ADDRESS, Convention.RETURN_ADDRESS + 2);
        }
        for (int instruction : block.code().toArray()) {
            Op op = Op.of(code, instruction);
            if (op.on(Generation.RDNA4).format() == Format.SMEM) {
                // The hardware holds a scalar load back until all SGPRs are written.
                state.byScalar.clear();
                state.byVector.clear();
            } else if (op.isVectorAlu() || op.isScalarAlu() || op == Op.ADDRESS) {
                int fields = op.leavesFunction() ? leave(state) : read(instruction, op.isVectorAlu(), state);
                if (fields != 0 && output != null) {
                    output.add(wave.create(Op.S_WAITCNT_DEPCTR, Operands.word(NO_WAIT & ~fields)));
                }
                write(instruction, op.isVectorAlu() ? state.byVector : state.byScalar, state);
            }
            if (output != null) {
                output.add(instruction);
            }
        }
    }

    /** Another function starts with no write under way, and may read any pair. */
    private static int leave(State state) {
        int fields = (state.byScalar.isEmpty() ? 0 : SCALAR_WRITES)
                | (state.byVector.isEmpty() ? 0 : VECTOR_WRITES | VCC_WRITES);
        state.byScalar.clear();
        state.byVector.clear();
        state.cachedPairs.set(0, PAIRS);
        return fields;
    }

    /** Returns the fields to wait for. The scalar unit waits for the vector unit by itself. */
    private int read(int instruction, boolean vector, State state) {
        int fields = 0;
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            for (int lane = 0;
                    Operands.isSgpr(operand) && Operand.isUse(operand) && lane < Operand.length(operand);
                    lane++) {
                int register = Operand.index(operand) + lane;
                fields |= state.byScalar.get(register) ? SCALAR_WRITES : 0;
                if (vector && state.byVector.get(register)) {
                    fields |= register >= Operands.VCC ? VCC_WRITES : VECTOR_WRITES;
                }
                if (vector) {
                    state.cachedPairs.set(register / 2);
                }
            }
        }
        if ((fields & SCALAR_WRITES) != 0) {
            state.byScalar.clear();
        }
        if ((fields & VECTOR_WRITES) != 0) {
            state.byVector.clear(0, Operands.VCC);
        }
        if ((fields & VCC_WRITES) != 0) {
            state.byVector.clear(Operands.VCC, Operands.VCC + 2);
        }
        return fields;
    }

    private void write(int instruction, BitSet pending, State state) {
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            for (int lane = 0;
                    Operands.isSgpr(operand) && Operand.isDef(operand) && lane < Operand.length(operand);
                    lane++) {
                int register = Operand.index(operand) + lane;
                if (state.cachedPairs.get(register / 2)) {
                    pending.set(register);
                }
            }
        }
    }
}
