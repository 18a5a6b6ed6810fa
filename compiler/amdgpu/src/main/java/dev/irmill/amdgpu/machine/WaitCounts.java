package dev.irmill.amdgpu.machine;

import static dev.irmill.amdgpu.machine.Outstanding.NO_WAIT;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.ForwardFlow;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaitField;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.amdgpu.machine.Outstanding.Sort;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Inserts the waits for memory. The hardware has no interlock: a register that is used before its load returns gives
 * the old value. It only counts the operations under way, so a wait names how many may remain.
 *
 * <p>Global and scratch loads return in order, and so do LDS operations, so a wait can leave the later ones running.
 * Scalar loads return in any order, those of images write their registers in any, and a flat access may be of either
 * sort: those need their counters at zero. {@link Sort} says which operations each generation counts together.
 */
public final class WaitCounts {
    private static final Sort[] SORTS = Sort.values();

    /** The instructions of RDNA4, which has one for each counter. */
    private static final Map<Sort, Op> WAITS = Map.of(
            Sort.LOAD,
            Op.S_WAIT_LOADCNT,
            Sort.STORE,
            Op.S_WAIT_STORECNT,
            Sort.SAMPLE,
            Op.S_WAIT_SAMPLECNT,
            Sort.LDS,
            Op.S_WAIT_DSCNT,
            Sort.SCALAR,
            Op.S_WAIT_KMCNT);

    private final WaveCode wave;
    private final Generation generation;
    private final MachineFunction code;

    private WaitCounts(WaveCode wave) {
        this.wave = wave;
        this.generation = wave.generation();
        this.code = wave.code();
    }

    public static void insert(WaveCode wave) {
        ForwardFlow.rewrite(wave.code(), Outstanding::new, Outstanding::include, new WaitCounts(wave)::walk);
    }

    private void walk(MachineBlock block, Outstanding state, @Nullable IntList output) {
        int[] counts = new int[SORTS.length];
        for (int instruction : block.code().toArray()) {
            Op op = Op.of(code, instruction);
            boolean drains = op == Op.DRAIN || op == Op.DRAIN_LDS;
            boolean waits = false;
            for (Sort sort : SORTS) {
                Outstanding.Counter counter = state.counter(sort);
                int count = NO_WAIT;
                if (counter.isBusy()) {
                    count = op == Op.DRAIN || op.leavesFunction() || (drains && sort == Sort.LDS)
                            ? 0
                            : needed(instruction, sort, counter);
                }
                if (count != NO_WAIT) {
                    count = Math.min(count, sort.largestCount(generation));
                    counter.await(count);
                    waits = true;
                }
                counts[sort.ordinal()] = count;
            }
            if (output != null && waits) {
                emit(counts, output);
            }
            if (output != null && !drains && op != Op.ORDER) {
                output.add(instruction);
            }
            issue(instruction, state);
        }
    }

    /** The count at which an instruction's registers are safe from the loads of one counter. */
    private int needed(int instruction, Sort sort, Outstanding.Counter counter) {
        Space space = Op.of(code, instruction).isAccess()
                ? Access.of(code, instruction).space()
                : null;
        // Vector loads of RDNA4 are counted in order, but may write their registers in any.
        boolean inOrder = sort == Sort.LDS
                ? space == Space.LDS
                : sort == Sort.LOAD
                        && generation != Generation.RDNA4
                        && (space == Space.GLOBAL || space == Space.SCRATCH);
        int count = NO_WAIT;
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            for (int lane = 0; Operand.isPhysical(operand) && lane < Operand.length(operand); lane++) {
                count = Math.min(
                        count, counter.needed(Operand.index(operand) + lane, inOrder && Operand.isDef(operand)));
            }
        }
        return count;
    }

    private void emit(int[] counts, IntList output) {
        int load = counts[Sort.LOAD.ordinal()];
        int lds = counts[Sort.LDS.ordinal()];
        if (generation != Generation.RDNA4) {
            add(Op.S_WAITCNT, new WaitField(load, lds).bits(generation), load != NO_WAIT || lds != NO_WAIT, output);
            add(Op.S_WAITCNT_VSCNT, 0, counts[Sort.STORE.ordinal()] != NO_WAIT, output);
            return;
        }
        boolean both = load != NO_WAIT && lds != NO_WAIT;
        add(Op.S_WAIT_LOADCNT_DSCNT, load << Byte.SIZE | lds, both, output);
        for (Sort sort : SORTS) {
            boolean done = both && (sort == Sort.LOAD || sort == Sort.LDS);
            int count = counts[sort.ordinal()];
            add(Objects.requireNonNull(WAITS.get(sort)), count, count != NO_WAIT && !done, output);
        }
    }

    private void add(Op wait, int field, boolean needed, IntList output) {
        if (needed) {
            output.add(wave.create(wait, Operands.word(field)));
        }
    }

    private void issue(int instruction, Outstanding state) {
        Op op = Op.of(code, instruction);
        if (op.samples()) {
            count(Sort.SAMPLE, Access.of(code, instruction).result(), false, state);
        } else if (op.isAccess()) {
            issue(Access.of(code, instruction), state);
        } else if (op == Op.S_SENDMSG_RTN_B32) {
            count(Sort.SCALAR, code.operand(instruction, 0), false, state);
        } else if (op == Op.BUFFER_WBL2 || op == Op.GLOBAL_WB) {
            count(Sort.STORE, Operands.NONE, false, state);
        } else if (op == Op.GLOBAL_INV || op == Op.BUFFER_INV) {
            count(Sort.LOAD, Operands.NONE, false, state);
        }
    }

    private void issue(Access access, Outstanding state) {
        long result = access.result();
        Sort vector = result == Operands.NONE ? Sort.STORE : Sort.LOAD;
        switch (access.space()) {
            case GLOBAL, SCRATCH, BUFFER, INDEXED_BUFFER -> count(vector, result, true, state);
            case IMAGE -> count(vector, result, false, state);
            case LDS -> count(Sort.LDS, result, true, state);
            case SCALAR -> count(Sort.SCALAR, result, false, state);
            case FLAT -> {
                count(vector, result, false, state);
                count(Sort.LDS, result, false, state);
            }
        }
    }

    private void count(Sort sort, long result, boolean ordered, Outstanding state) {
        state.counter(sort.countedAs(generation)).issue(result, ordered);
    }
}
