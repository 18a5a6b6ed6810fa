package dev.irmill.amdgpu.regalloc;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a bundle of each virtual register of one bank, and joins those that copies connect, innermost loops first. */
final class Coalescer {
    private static final double LOOP_WEIGHT = 8;

    private record Copy(long to, long from, int loopDepth) {}

    private final WaveCode wave;
    private final boolean vector;
    private final Liveness liveness;
    private final int firstTemporary;
    private final @Nullable Bundle[] bundles;

    /** Registers from the given one on were made by spilling, and are not spilled again. */
    Coalescer(WaveCode wave, boolean vector, int firstTemporary) {
        this.wave = wave;
        this.vector = vector;
        this.liveness = new Liveness(wave, vector);
        this.firstTemporary = firstTemporary;
        this.bundles = new Bundle[wave.code().registerCount()];
        List<Copy> copies = new ArrayList<>();
        for (MachineBlock block : wave.code().blocks()) {
            for (int instruction : block.code().toArray()) {
                survey(instruction, block.loopDepth(), copies);
            }
        }
        copies.sort(Comparator.comparingInt(copy -> -copy.loopDepth));
        copies.forEach(this::join);
        for (Copy copy : copies) {
            Bundle.Place to = placeOf(copy.to);
            Bundle.Place from = placeOf(copy.from);
            if (to.bundle() != from.bundle()) {
                to.bundle().hints.add(new Bundle.Place(from.bundle(), from.offset() - to.offset()));
                from.bundle().hints.add(new Bundle.Place(to.bundle(), to.offset() - from.offset()));
            }
        }
    }

    boolean covers(long operand) {
        return liveness.covers(operand);
    }

    private void survey(int instruction, int loopDepth, List<Copy> copies) {
        MachineFunction code = wave.code();
        Op op = Op.of(code, instruction);
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            if (covers(operand)) {
                Bundle bundle = bundleOf(Operand.index(operand));
                bundle.uses += Math.pow(LOOP_WEIGHT, loopDepth);
                bundle.holdsMask |= op.results().indexOf('c') == i;
            }
        }
        if (op == Op.COPY && covers(code.operand(instruction, 0)) && covers(code.operand(instruction, 1))) {
            copies.add(new Copy(code.operand(instruction, 0), code.operand(instruction, 1), loopDepth));
        }
    }

    private Bundle bundleOf(int register) {
        Bundle bundle = bundles[register];
        if (bundle == null) {
            LiveRange[] columns = new LiveRange[wave.widthOf(register)];
            Arrays.setAll(columns, lane -> liveness.rangeOf(register, lane));
            int pin = wave.pinOf(register);
            bundle = new Bundle(columns, pin, pin < 0 && register < firstTemporary);
            bundles[register] = bundle;
        }
        return bundle;
    }

    /** The bundle and offset of an operand's first word. */
    Bundle.Place placeOf(long operand) {
        return bundleOf(Operand.index(operand)).locate(Operand.lane(operand));
    }

    private void join(Copy copy) {
        Bundle.Place to = placeOf(copy.to);
        Bundle.Place from = placeOf(copy.from);
        Bundle.Place wider = to.bundle().width() > from.bundle().width() ? to : from;
        Bundle.Place narrower = to.bundle().width() > from.bundle().width() ? from : to;
        int offset = wider.offset() - narrower.offset();
        if (to.bundle() != from.bundle()
                && offset % wave.alignmentOf(narrower.bundle().width(), vector) == 0) {
            wider.bundle().absorb(narrower.bundle(), offset);
        }
    }

    /** The bundles that are left, in a new list. */
    List<Bundle> bundles() {
        List<Bundle> left = new ArrayList<>();
        for (Bundle bundle : bundles) {
            if (bundle != null && !bundle.isAbsorbed()) {
                left.add(bundle);
            }
        }
        return left;
    }
}
