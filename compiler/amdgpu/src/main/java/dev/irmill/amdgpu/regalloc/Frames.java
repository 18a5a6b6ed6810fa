package dev.irmill.amdgpu.regalloc;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Sets up the stack, and lets a function keep the registers that {@link Convention} preserves. It saves SGPRs in lanes
 * and VGPRs in its frame. All lanes of a VGPR are saved, since either side may have SGPRs in the inactive ones.
 */
public final class Frames {
    /** No input, argument or result is in these. */
    private static final int SAVED_LANES = 0;

    private static final long OLD_FRAME = Operands.physical(2, 1);

    private final WaveCode wave;
    private final KernelInterface kernel;
    private final Allocator.Spills spills;
    private final int[] vgprs;
    private final int firstSlot;

    private Frames(WaveCode wave, KernelInterface kernel, Allocator.Spills spills) {
        this.wave = wave;
        this.kernel = kernel;
        this.spills = spills;
        BitSet saved = toSave(wave, true);
        for (int slot = 0; slot < spills.scalar() + spills.saved().cardinality(); slot++) {
            saved.set(kernel.laneRegister(slot / wave.processor().waveSize()));
        }
        this.vgprs = saved.stream().toArray();
        this.firstSlot = kernel.reserveScratch(vgprs.length) / Integer.BYTES;
    }

    /** The preserved registers of an allocated bank that a function writes, and its frame pointer. A kernel has none. */
    static BitSet toSave(WaveCode wave, boolean vector) {
        BitSet saved = new BitSet();
        if (wave.isKernel()) {
            return saved;
        }
        MachineFunction code = wave.code();
        for (MachineBlock block : code.blocks()) {
            for (int instruction : block.code().toArray()) {
                for (int i = 0; i < code.operandCount(instruction); i++) {
                    long operand = code.operand(instruction, i);
                    if (Operand.isPhysical(operand) && Operand.isDef(operand) && Operands.isVgpr(operand) == vector) {
                        IntStream.range(0, Operand.length(operand))
                                .map(lane -> Operand.index(operand) + lane)
                                .filter(Convention::isPreserved)
                                .forEach(saved::set);
                    }
                }
            }
        }
        saved.clear(Operand.index(Convention.STACK_POINTER));
        saved.set(Operand.index(Convention.FRAME_POINTER), !vector);
        return saved;
    }

    public static void insert(WaveCode wave, KernelInterface kernel, Allocator.Spills spills) {
        IntList entry = wave.code().blocks().get(0).code();
        if (!kernel.isKernel()) {
            if (needsFrame(wave, kernel, spills)) {
                new Frames(wave, kernel, spills).wrap();
            }
        } else if (kernel.usesStack()) {
            entry.insert(
                    0,
                    wave.create(
                            Op.S_MOV_B32,
                            Operands.written(Convention.STACK_POINTER),
                            Operands.word(kernel.privateBytes())));
        }
    }

    /** Many functions make do with the registers that they may change. */
    private static boolean needsFrame(WaveCode wave, KernelInterface kernel, Allocator.Spills spills) {
        boolean savesOthers =
                spills.saved().cardinality() > 1 || !toSave(wave, true).isEmpty();
        return savesOthers
                || spills.scalar() + spills.vector() > 0
                || kernel.frameStart() > 0
                || kernel.growsStack()
                || !Callees.callsIn(kernel.kernel()).isEmpty();
    }

    private void wrap() {
        for (MachineBlock block : wave.code().blocks()) {
            if (Op.of(wave.code(), block.code().last()) == Op.S_SETPC_B64) {
                int exit = block.code().removeLast();
                epilogue(block.code());
                block.code().add(exit);
            }
        }
        MachineBlock entry = wave.code().blocks().get(0);
        IntList start = new IntList();
        prologue(start);
        start.addAll(entry.code());
        entry.setCode(start);
    }

    private void prologue(IntList output) {
        output.add(wave.create(Op.S_MOV_B32, Operands.written(OLD_FRAME), Convention.FRAME_POINTER));
        output.add(add(Convention.FRAME_POINTER, Convention.STACK_POINTER, kernel.frameStart()));
        output.add(add(Convention.STACK_POINTER, Convention.STACK_POINTER, kernel.privateBytes()));
        transferVgprs(false, output);
        transferSgprs(false, output);
    }

    private void epilogue(IntList output) {
        transferSgprs(true, output);
        transferVgprs(true, output);
        output.add(add(Convention.STACK_POINTER, Convention.FRAME_POINTER, -kernel.frameStart()));
        output.add(wave.create(Op.S_MOV_B32, Operands.written(Convention.FRAME_POINTER), OLD_FRAME));
    }

    private int add(long result, long source, int bytes) {
        return wave.create(Op.S_ADD_U32, Operands.written(result), source, Operands.word(bytes));
    }

    private void transferVgprs(boolean load, IntList output) {
        long lanes = Operands.physical(SAVED_LANES, wave.maskWords());
        output.add(wave.create(wave.onMasks(Op.S_OR_SAVEEXEC_B32), Operands.written(lanes), Operands.ALL_ONES));
        for (int i = 0; i < vgprs.length; i++) {
            Spiller.throughScratch(wave, kernel, Operands.physical(vgprs[i], 1), firstSlot + i, load, output);
        }
        output.add(wave.create(wave.onMasks(Op.S_MOV_B32), Operands.written(wave.exec()), lanes));
    }

    private void transferSgprs(boolean load, IntList output) {
        int slot = spills.scalar();
        for (int register : spills.saved().stream().toArray()) {
            long word =
                    register == Operand.index(Convention.FRAME_POINTER) ? OLD_FRAME : Operands.physical(register, 1);
            output.add(Spiller.throughLane(wave, kernel, word, slot++, load));
        }
    }
}
