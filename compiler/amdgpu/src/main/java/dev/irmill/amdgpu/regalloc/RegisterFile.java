package dev.irmill.amdgpu.regalloc;

import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.MachineBlock;
import java.util.Arrays;
import java.util.BitSet;

/** The positions at which each physical register of one bank is taken. */
final class RegisterFile {
    private final BitSet[] taken = new BitSet[Operands.REGISTER_FILE];
    private final WaveCode wave;
    private final boolean vector;
    private final int first;
    private final int end;
    private final BitSet reserved;

    /** The {@link LiveRange#bounds} of each word of the bundle that is being placed. */
    private int[][] needed = {};

    RegisterFile(WaveCode wave, boolean vector, int count, BitSet reserved) {
        this.wave = wave;
        this.vector = vector;
        this.first = vector ? Operands.FIRST_VGPR : 0;
        this.end = first + count;
        this.reserved = reserved;
        Arrays.setAll(taken, register -> new BitSet());
    }

    /** Takes the registers that a callee may change, at the position where each call writes. */
    void clobberAtCalls() {
        BitSet calls = new BitSet();
        int position = 1;
        for (MachineBlock block : wave.code().blocks()) {
            for (int i = 0; i < block.code().size(); i++, position += 2) {
                calls.set(position, Op.of(wave.code(), block.code().get(i)) == Op.S_SWAPPC_B64);
            }
        }
        for (int register = 0; register < taken.length; register++) {
            if (!Convention.isPreserved(register)) {
                taken[register].or(calls);
            }
        }
    }

    /** Gives a bundle the registers that spare a copy, or else the lowest. It leaves so many at the top alone. */
    boolean place(Bundle bundle, int headroom) {
        needed = new int[bundle.width()][];
        Arrays.setAll(needed, word -> bundle.columns[word].bounds());
        bundle.assigned = choose(bundle, end - headroom);
        for (int word = 0; bundle.assigned >= 0 && word < needed.length; word++) {
            for (int i = 0; i < needed[word].length; i += 2) {
                taken[bundle.assigned + word].set(needed[word][i], needed[word][i + 1]);
            }
        }
        return bundle.assigned >= 0;
    }

    private int choose(Bundle bundle, int limit) {
        if (bundle.pin >= 0) {
            return bundle.pin;
        }
        // Only with its mask in VCC has a compare, a select or a carry the short encoding.
        if (bundle.holdsMask && bundle.width() == wave.maskWords() && isFree(Operands.VCC)) {
            return Operands.VCC;
        }
        int alignment = wave.alignmentOf(bundle.width(), vector);
        for (Bundle.Place hint : bundle.hints) {
            int wanted = hint.bundle().assigned + hint.offset();
            boolean possible = wanted >= first && wanted + bundle.width() <= limit && wanted % alignment == 0;
            if (hint.bundle().assigned >= 0 && possible && isFree(wanted)) {
                return wanted;
            }
        }
        for (int register = first; register + bundle.width() <= limit; register += alignment) {
            if (isFree(register)) {
                return register;
            }
        }
        return -1;
    }

    private boolean isFree(int register) {
        for (int word = 0; word < needed.length; word++) {
            if (reserved.get(register + word)) {
                return false;
            }
            for (int i = 0; i < needed[word].length; i += 2) {
                int next = taken[register + word].nextSetBit(needed[word][i]);
                if (next >= 0 && next < needed[word][i + 1]) {
                    return false;
                }
            }
        }
        return true;
    }
}
