package dev.irmill.amdgpu.emulator;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** The registers and private memory of one wave. Every access to a register is checked here. */
final class Wave {
    static final int LANES = 32;

    final Memory memory;
    final Memory.Region lds;
    final Memory.Region[] scratch = new Memory.Region[LANES];
    final Counters counters = new Counters();
    final int[] scalars = new int[128];
    final int[][] vectors;

    /** When the wave first read each word of global memory since it last invalidated its cache. */
    final Map<Long, Long> cached = new HashMap<>();

    long pc;
    boolean scc;

    /** Whether subnormal operands (the low bit) and results are kept: two bits for floats, then two for the others. */
    int denormals;

    boolean ieee;
    boolean reportedAbort;
    boolean ended;
    boolean atBarrier;

    private final int scalarCount;
    private final Counters.Event[] loads = new Counters.Event[512];

    Wave(Memory memory, Memory.Region lds, int scalarCount, int vectorCount, int scratchBytes) {
        this.memory = memory;
        this.lds = lds;
        this.scalarCount = scalarCount;
        this.vectors = new int[vectorCount][LANES];
        SplittableRandom noise = new SplittableRandom(1);
        Arrays.setAll(scalars, index -> noise.nextInt());
        for (int[] register : vectors) {
            Arrays.setAll(register, lane -> noise.nextInt());
        }
        Arrays.setAll(scratch, lane -> Memory.Region.uninitialized("scratch", scratchBytes));
    }

    int exec() {
        return scalars[Term.EXEC];
    }

    boolean isActive(int lane) {
        return (exec() >>> lane & 1) != 0;
    }

    /** Replaces subnormal numbers by zeros of their sign, unless the mode keeps them. Other types stay as they are. */
    long[] flushed(long[] values, char type, boolean results) {
        boolean kept = (denormals >> (type == 'f' ? 0 : 2) & (results ? 2 : 1)) != 0;
        for (int lane = 0; lane < LANES && !kept && "hfd".indexOf(type) >= 0; lane++) {
            double value = Floats.decode(values[lane], type);
            if (Floats.isSubnormal(value, type)) {
                values[lane] = Floats.encode(Math.copySign(0, value), type);
            }
        }
        return values;
    }

    /** Fails if the operand is beyond the declared registers, or a load that could overtake the user is under way. */
    void check(Term term, Counters.Kind loading) {
        for (int index = term.index(); index >= 0 && index < term.index() + term.width(); index++) {
            boolean declared =
                    index >= Term.VGPR ? index - Term.VGPR < vectors.length : index < scalarCount || index >= Term.VCC;
            if (!declared) {
                throw new Fault(term.text() + " is beyond the declared registers");
            }
            Counters.Event load = loads[index];
            if (load != null && load.isPending() && !(load.kind == loading && Counters.isOrdered(loading))) {
                throw new Fault(term.text() + " is used before its load was waited for");
            }
        }
    }

    void expect(Term destination, Counters.Event load) {
        check(destination, load.kind);
        Arrays.fill(loads, destination.index(), destination.index() + destination.width(), load);
    }

    /** An operand's value in each lane, with its modifiers applied. Types are as in {@link Term#constant}. */
    long[] read(Term term, char type) {
        check(term, null);
        long[] values = new long[LANES];
        if (!term.isVector()) {
            Arrays.fill(values, scalar(term, type));
        }
        int bits = type == 'd' || type == 'l' ? 64 : type == 'h' || type == 's' ? 16 : 32;
        long sign = 1L << (bits - 1);
        for (int lane = 0; lane < LANES; lane++) {
            long value = values[lane];
            if (term.isVector()) {
                int[] low = vectors[term.index() - Term.VGPR];
                value = Integer.toUnsignedLong(low[lane]) >>> (term.half() == Term.HIGH ? 16 : 0);
                value |= bits == 64 ? (long) vectors[term.index() - Term.VGPR + 1][lane] << 32 : 0;
            }
            value &= term.absolute() ? sign - 1 : 2 * sign - 1;
            values[lane] = term.negated() ? value ^ sign : value;
        }
        return values;
    }

    long scalar(Term term, char type) {
        check(term, null);
        if (term.index() == Term.CONSTANT) {
            return term.constant(type);
        }
        if (term.index() == Term.NULL || term.index() == Term.OFF) {
            return 0;
        }
        long high = term.width() > 1 ? (long) scalars[term.index() + 1] << 32 : 0;
        return high | Integer.toUnsignedLong(scalars[term.index()]);
    }

    void writeScalar(Term term, long value) {
        check(term, null);
        for (int i = 0; i < term.width(); i++) {
            scalars[term.index() + i] = (int) (value >> (32 * i));
        }
    }

    /** Writes the active lanes. */
    void write(Term term, long[] values) {
        check(term, null);
        for (int i = 0; i < term.width(); i++) {
            int[] register = vectors[term.index() - Term.VGPR + i];
            for (int lane = 0; lane < LANES; lane++) {
                if (isActive(lane)) {
                    register[lane] = merge(register[lane], (int) (values[lane] >> (32 * i)), term.half());
                }
            }
        }
    }

    static int merge(int old, int value, int half) {
        return switch (half) {
            case Term.LOW -> (old & 0xffff0000) | (value & 0xffff);
            case Term.HIGH -> (old & 0xffff) | value << 16;
            default -> value;
        };
    }
}
