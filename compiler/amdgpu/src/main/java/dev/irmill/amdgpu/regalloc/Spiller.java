package dev.irmill.amdgpu.regalloc;

import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Rewrites the code for bundles that got slots in place of registers: a reload before each read, a store after each
 * write. VGPRs go to AGPRs or scratch, under the active lanes' mask. SGPRs go to the lanes of reserved VGPRs, which
 * {@code v_writelane} and {@code v_readlane} reach whatever that mask is. The latter leave SCC alone, which is never
 * live across a vector instruction.
 */
final class Spiller {

    /** The slots from this one on are AGPRs. No scratch is as large. */
    static final int FIRST_ACCUMULATOR = 1 << 24;

    private static final int WIDEST_ACCESS = 4;

    private final WaveCode wave;
    private final MachineFunction code;
    private final Coalescer bundles;
    private final KernelInterface kernel;

    Spiller(WaveCode wave, Coalescer bundles, KernelInterface kernel) {
        this.kernel = kernel;
        this.wave = wave;
        this.code = wave.code();
        this.bundles = bundles;
    }

    void rewrite() {
        for (MachineBlock block : code.blocks()) {
            IntList output = new IntList();
            for (int instruction : block.code().toArray()) {
                if (!isIdle(instruction)) {
                    rewrite(instruction, output);
                }
            }
            block.setCode(output);
        }
    }

    private int slotOf(long operand) {
        if (!bundles.covers(operand)) {
            return -1;
        }
        Bundle.Place place = bundles.placeOf(operand);
        return place.bundle().slot < 0 ? -1 : place.bundle().slot + place.offset();
    }

    /** Whether it would only put into a slot what is there. */
    private boolean isIdle(int instruction) {
        Op op = Op.of(code, instruction);
        int slot = op == Op.COPY || op == Op.DEFINE ? slotOf(code.operand(instruction, 0)) : -1;
        return slot >= 0 && (op == Op.DEFINE || slot == slotOf(code.operand(instruction, 1)));
    }

    private void rewrite(int instruction, IntList output) {
        IntList stores = new IntList();
        // A register that is both read and written keeps one place.
        Map<Long, Long> temporaries = new HashMap<>();
        Set<Long> reloaded = new HashSet<>();
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            int slot = slotOf(operand);
            if (slot < 0) {
                continue;
            }
            boolean load = Operand.isUse(operand);
            long temporary = temporaries.computeIfAbsent(
                    Operands.read(operand), key -> wave.newRegister(wave.isVector(key), Operand.length(key)));
            if (!load || reloaded.add(temporary)) {
                transfer(temporary, slot, load, load ? output : stores);
            }
            code.setOperand(
                    instruction,
                    i,
                    Operands.rename(operand, Operand.virtual(Operand.index(temporary), 0), 0, Operand.length(operand)));
        }
        output.add(instruction);
        output.addAll(stores);
    }

    private void transfer(long register, int slot, boolean load, IntList output) {
        if (slot >= FIRST_ACCUMULATOR) {
            throughAccumulators(register, slot - FIRST_ACCUMULATOR, load, output);
            return;
        }
        if (wave.isVector(register)) {
            for (int i = 0; i < Operand.length(register); i += WIDEST_ACCESS) {
                int length = Math.min(WIDEST_ACCESS, Operand.length(register) - i);
                throughScratch(wave, kernel, Operands.slice(register, i, length), slot + i, load, output);
            }
            return;
        }
        for (int i = 0; i < Operand.length(register); i++) {
            output.add(throughLane(wave, kernel, Operands.slice(register, i, 1), slot + i, load));
        }
    }

    static int throughLane(WaveCode wave, KernelInterface kernel, long word, int slot, boolean load) {
        int lanes = wave.processor().waveSize();
        long holder = Operands.physical(kernel.laneRegister(slot / lanes), 1);
        long lane = Operands.word(slot % lanes);
        return load
                ? wave.create(Op.V_READLANE_B32, Operands.written(word), holder, lane)
                : wave.create(Op.V_WRITELANE_B32, Operands.written(holder), word, lane);
    }

    private void throughAccumulators(long register, int first, boolean load, IntList output) {
        for (int i = 0; i < Operand.length(register); i++) {
            long word = Operands.slice(register, i, 1);
            long holder = Operands.word(first + i);
            output.add(
                    load
                            ? wave.create(Op.V_ACCVGPR_READ_B32, Operands.written(word), holder)
                            : wave.create(Op.V_ACCVGPR_WRITE_B32, holder, word));
        }
    }

    static void throughScratch(
            WaveCode wave, KernelInterface kernel, long register, int slot, boolean load, IntList output) {
        int address = Integer.BYTES * slot;
        int offset = wave.generation().foldable(Space.SCRATCH, address);
        long base = kernel.isKernel() ? Operands.NONE : Convention.FRAME_POINTER;

        if (offset != address) {
            base = Operands.physical(kernel.slotAddressRegister(), 1);
            long rest = Operands.word(address - offset);
            output.add(
                    kernel.isKernel()
                            ? wave.create(Op.S_MOV_B32, Operands.written(base), rest)
                            : wave.create(Op.S_ADD_U32, Operands.written(base), rest, Convention.FRAME_POINTER));
        }
        Access access =
                new Access(Operands.NONE, Operands.NONE, Operands.NONE, Operands.NONE, base, offset, Space.SCRATCH, 0);
        Op op = Objects.requireNonNull(Access.transfer(Space.SCRATCH, load, Integer.BYTES * Operand.length(register)));
        output.add(wave.create(
                op, (load ? access.withResult(register) : access.withData(register, Operands.NONE)).operands()));
    }
}
