package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaitField;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Inserts the waits for memory. The hardware has no interlock: a register that is used before its load returns gives
 * the old value. It only counts the operations under way, so a wait names how many may remain.
 *
 * <p>Global and scratch loads return in order, and so do LDS operations, so a wait can leave the later ones running.
 * Scalar loads return in any order, and a flat access may be of either sort: those need their counters at zero.
 */
public final class WaitCounts {
    private final WaveCode wave;
    private final MachineFunction code;
    private final Outstanding[] atEntry;

    private WaitCounts(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
        this.atEntry = new Outstanding[code.blockCount()];
        Arrays.setAll(atEntry, id -> new Outstanding());
    }

    public static void insert(WaveCode wave) {
        WaitCounts pass = new WaitCounts(wave);
        BitSet settled = new BitSet();
        for (boolean again = true; again; ) {
            again = false;
            for (MachineBlock block : wave.code().blocks()) {
                if (settled.get(block.id())) {
                    continue;
                }
                settled.set(block.id());
                Outstanding atExit = pass.walk(block, null);
                for (MachineBlock successor : block.successors()) {
                    if (pass.atEntry[successor.id()].include(atExit)) {
                        settled.clear(successor.id());
                        again = true;
                    }
                }
            }
        }
        for (MachineBlock block : wave.code().blocks()) {
            IntList withWaits = new IntList();
            pass.walk(block, withWaits);
            block.setCode(withWaits);
        }
    }

    private Outstanding walk(MachineBlock block, @Nullable IntList output) {
        Outstanding state = new Outstanding();
        state.include(atEntry[block.id()]);
        for (int instruction : block.code().toArray()) {
            if (Op.of(code, instruction) == Op.DRAIN) {
                drain(state, output);
                continue;
            }
            waitForOperands(instruction, state, output);
            if (output != null) {
                output.add(instruction);
            }
            if (Op.of(code, instruction).format().isAccess()) {
                issue(Access.of(code, instruction), state);
            } else if (Op.of(code, instruction) == Op.S_SENDMSG_RTN_B32) {
                state.lgkm.issue(code.operand(instruction, 0), false);
            }
        }
        return state;
    }

    private void drain(Outstanding state, @Nullable IntList output) {
        await(
                state.vm.isBusy() ? 0 : Outstanding.NO_WAIT,
                state.lgkm.isBusy() ? 0 : Outstanding.NO_WAIT,
                state,
                output);
        if (output != null && state.vs.isBusy()) {
            output.add(wave.create(Op.S_WAITCNT_VSCNT, Operands.ZERO));
        }
        state.vs.await(0);
    }

    private void waitForOperands(int instruction, Outstanding state, @Nullable IntList output) {
        Space space = Op.of(code, instruction).format().isAccess()
                ? Access.of(code, instruction).space()
                : null;
        int vm = Outstanding.NO_WAIT;
        int lgkm = Outstanding.NO_WAIT;
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            for (int lane = 0; Operand.isPhysical(operand) && lane < Operand.length(operand); lane++) {
                int register = Operand.index(operand) + lane;
                boolean written = Operand.isDef(operand);
                vm = Math.min(
                        vm, state.vm.needed(register, written && (space == Space.GLOBAL || space == Space.SCRATCH)));
                lgkm = Math.min(lgkm, state.lgkm.needed(register, written && space == Space.LDS));
            }
        }
        await(vm, lgkm, state, output);
    }

    private void await(int vm, int lgkm, Outstanding state, @Nullable IntList output) {
        if (vm == Outstanding.NO_WAIT && lgkm == Outstanding.NO_WAIT) {
            return;
        }
        state.vm.await(vm);
        state.lgkm.await(lgkm);
        if (output != null) {
            output.add(wave.create(Op.S_WAITCNT, Operands.word(new WaitField(vm, lgkm).bits())));
        }
    }

    private static void issue(Access access, Outstanding state) {
        Space space = access.space();
        if (space != Space.LDS && space != Space.SCALAR) {
            (access.result() == Operands.NONE ? state.vs : state.vm).issue(access.result(), space != Space.FLAT);
        }
        if (space != Space.GLOBAL && space != Space.SCRATCH) {
            state.lgkm.issue(access.result(), space == Space.LDS);
        }
    }
}
