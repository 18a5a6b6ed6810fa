package dev.irmill.amdgpu.regalloc;

import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Gives virtual registers physical ones: SGPRs first, since they spill into VGPRs.
 *
 * <p>Liveness is kept word by word, so the parts of a tuple come and go on their own. Selection builds each tuple by
 * copies and takes each phi apart into copies; coalescing then places a narrower register inside a wider one wherever
 * their values never collide:
 *
 * <pre>
 * a = v_add ...        t[0] = copy a                       t[0] = v_add ...
 * b = v_mul ...        t[1] = copy b      store t    =>    t[1] = v_mul ...      store t
 * </pre>
 *
 * <p>On a GPU each VGPR that a kernel saves lets more waves run, so the bundles take the lowest free registers in the
 * order in which they start, which wastes few. Only if that fails do they choose by how densely they are used; those
 * that find nothing are spilled, and all begins again.
 */
public final class Allocator {
    /** The registers that the choice of spills keeps free for reloads, so that one round is usually enough. */
    private static final int HEADROOM = 12;

    /**
     * How many words of each bank were spilled, and how many of the vector ones went to AGPRs.
     *
     * @param saved the SGPRs that a function must give back. Their lanes follow those of the spilled ones
     */
    public record Spills(int scalar, int vector, int accumulators, BitSet saved) {}

    private final WaveCode wave;
    private final KernelInterface kernel;
    private final boolean vector;
    private final int registers;
    private final BitSet reserved;
    private int spilled;
    private int accumulators;

    private Allocator(WaveCode wave, KernelInterface kernel, boolean vector, int registers, BitSet reserved) {
        this.wave = wave;
        this.kernel = kernel;
        this.vector = vector;
        this.registers = registers;
        this.reserved = reserved;
    }

    /** Leaves no copy and no virtual register. */
    public static Spills run(WaveCode wave, KernelInterface kernel, Job job) {
        Processor processor = wave.processor();
        int scalar = new Allocator(wave, kernel, false, kernel.settings().scalarLimit(), kernel.reservedSgprs())
                .allocate(job);
        BitSet lanes = new BitSet();
        BitSet saved = Frames.toSave(wave, false);
        for (int i = 0; i < Processor.divideUp(scalar + saved.cardinality(), processor.waveSize()); i++) {
            lanes.set(kernel.laneRegister(i));
        }
        if (lanes.length() > Operands.FIRST_VGPR + kernel.settings().vectorLimit()) {
            throw tooManySpills(kernel);
        }
        Allocator vectors = new Allocator(wave, kernel, true, kernel.settings().vectorLimit(), lanes);
        int vector = vectors.allocate(job);
        wave.code().blocks().forEach(block -> lowerCopies(wave, block));
        return new Spills(scalar, vector, vectors.accumulators, saved);
    }

    private int allocate(Job job) {
        int firstTemporary = wave.code().registerCount();
        while (true) {
            job.poll();
            Coalescer coalescer = new Coalescer(wave, vector, firstTemporary);
            List<Bundle> bundles = coalescer.bundles();
            List<Bundle> left = place(bundles, Bundle::start, 0);
            left = left.isEmpty() ? left : place(bundles, bundle -> -bundle.density(), HEADROOM);
            if (left.isEmpty()) {
                assign(coalescer);
                return spilled;
            }
            left.forEach(this::giveSlots);
            new Spiller(wave, coalescer, kernel).rewrite();
        }
    }

    /** Places the pinned bundles and then the others by rank, lowest first. Returns those that found no room. */
    private List<Bundle> place(List<Bundle> bundles, ToDoubleFunction<Bundle> rank, int headroom) {
        record Ranked(Bundle bundle, double rank) {}
        List<Ranked> queue = new ArrayList<>();
        for (Bundle bundle : bundles) {
            bundle.assigned = -1;
            queue.add(new Ranked(bundle, rank.applyAsDouble(bundle)));
        }
        queue.sort(Comparator.comparing((Ranked entry) -> entry.bundle.pin < 0).thenComparingDouble(Ranked::rank));
        RegisterFile file = new RegisterFile(wave, vector, registers, reserved);
        file.clobberAtCalls();
        List<Bundle> left = new ArrayList<>();
        for (Ranked entry : queue) {
            if (!file.place(entry.bundle, entry.bundle.spillable ? headroom : 0)) {
                left.add(entry.bundle);
            }
        }
        return left;
    }

    private static CompileException tooManySpills(KernelInterface kernel) {
        return CompileException.limit(kernel.kernel() + " spills more SGPRs than its VGPRs can hold");
    }

    private void giveSlots(Bundle bundle) {
        if (!bundle.spillable) {
            throw tooManySpills(kernel);
        }
        if (vector && accumulators + bundle.width() <= kernel.settings().accumulatorLimit()) {
            bundle.slot = Spiller.FIRST_ACCUMULATOR + accumulators;
            accumulators += bundle.width();
        } else {
            bundle.slot = vector ? kernel.reserveScratch(bundle.width()) / Integer.BYTES : spilled;
        }
        spilled += bundle.width();
    }

    private void assign(Coalescer coalescer) {
        MachineFunction code = wave.code();
        for (MachineBlock block : code.blocks()) {
            for (int instruction : block.code().toArray()) {
                for (int i = 0; i < code.operandCount(instruction); i++) {
                    long operand = code.operand(instruction, i);
                    if (coalescer.covers(operand)) {
                        Bundle.Place place = coalescer.placeOf(operand);
                        long register = Operand.physical(place.bundle().assigned + place.offset(), 0);
                        code.setOperand(instruction, i, Operands.rename(operand, register, 0, Operand.length(operand)));
                    }
                }
            }
        }
    }

    private static void lowerCopies(WaveCode wave, MachineBlock block) {
        MachineFunction code = wave.code();
        IntList kept = new IntList();
        for (int instruction : block.code().toArray()) {
            Op op = Op.of(code, instruction);
            if (op == Op.COPY) {
                long destination = code.operand(instruction, 0);
                if (Operands.read(destination) == code.operand(instruction, 1)) {
                    continue;
                }
                code.setOpcode(instruction, (wave.isVector(destination) ? Op.V_MOV_B32 : Op.S_MOV_B32).ordinal());
            }
            if (op != Op.DEFINE) {
                kept.add(instruction);
            }
        }
        block.setCode(kept);
    }
}
