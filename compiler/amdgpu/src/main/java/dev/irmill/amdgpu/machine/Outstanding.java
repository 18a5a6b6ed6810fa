package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaitField;
import dev.irmill.codegen.mir.Operand;
import java.util.BitSet;
import java.util.stream.Stream;

/** The memory operations that may still be under way at one point of the code. */
final class Outstanding {
    static final int NO_WAIT = WaitField.ANY;

    /** The sorts of operation that RDNA4 counts apart. Older generations count several of them together. */
    enum Sort {
        LOAD,
        STORE,
        SAMPLE,
        LDS,
        SCALAR;

        /** The sort whose counter counts this one. */
        Sort countedAs(Generation generation) {
            if (generation == Generation.RDNA4) {
                return this;
            }
            return switch (this) {
                case LOAD, SAMPLE -> LOAD;
                case STORE -> generation.isCdna() ? LOAD : STORE;
                case LDS, SCALAR -> LDS;
            };
        }

        /** The largest count that still waits for something. */
        int largestCount(Generation generation) {
            if (this == LDS && generation.isCdna()) {
                return 14;
            }
            return this == SCALAR ? 30 : NO_WAIT - 1;
        }
    }

    /** One hardware counter. */
    static final class Counter {
        /** For each register that a load will write, the value of the counter at which it has done so. */
        private final byte[] ready = new byte[Operands.REGISTER_FILE];

        /** The registers whose loads can be overtaken by later ones. */
        private final BitSet unordered = new BitSet();

        private final BitSet awaited = new BitSet();
        private boolean busy;

        boolean isBusy() {
            return busy;
        }

        /** The count to wait for before a register is touched. A load that is sure to finish later need not wait. */
        int needed(int register, boolean byOrderedLoad) {
            if (!awaited.get(register)) {
                return NO_WAIT;
            }
            if (unordered.get(register)) {
                return 0;
            }
            return byOrderedLoad ? NO_WAIT : ready[register];
        }

        void issue(long result, boolean ordered) {
            busy = true;
            for (int at = awaited.nextSetBit(0); ordered && at >= 0; at = awaited.nextSetBit(at + 1)) {
                ready[at] = (byte) Math.min(ready[at] + 1, NO_WAIT - 1);
            }
            for (int i = 0; result != Operands.NONE && i < Operand.length(result); i++) {
                int register = Operand.index(result) + i;
                awaited.set(register);
                unordered.set(register, !ordered);
                ready[register] = 0;
            }
        }

        void await(int count) {
            busy &= count > 0;
            for (int at = awaited.nextSetBit(0); at >= 0; at = awaited.nextSetBit(at + 1)) {
                if (count <= needed(at, false)) {
                    awaited.clear(at);
                    unordered.clear(at);
                }
            }
        }

        /** Allows for another path as well. True if that changes anything. */
        boolean include(Counter other) {
            boolean changed = other.busy && !busy;
            busy |= other.busy;
            for (int at = other.awaited.nextSetBit(0); at >= 0; at = other.awaited.nextSetBit(at + 1)) {
                if (!awaited.get(at) || other.ready[at] < ready[at]) {
                    ready[at] = other.ready[at];
                    awaited.set(at);
                    changed = true;
                }
                if (other.unordered.get(at) && !unordered.get(at)) {
                    unordered.set(at);
                    changed = true;
                }
            }
            return changed;
        }
    }

    private final Counter[] counters =
            Stream.generate(Counter::new).limit(Sort.values().length).toArray(Counter[]::new);

    Counter counter(Sort sort) {
        return counters[sort.ordinal()];
    }

    /** Allows for another path as well. True if that changes anything. */
    boolean include(Outstanding other) {
        boolean changed = false;
        for (int i = 0; i < counters.length; i++) {
            changed |= counters[i].include(other.counters[i]);
        }
        return changed;
    }
}
