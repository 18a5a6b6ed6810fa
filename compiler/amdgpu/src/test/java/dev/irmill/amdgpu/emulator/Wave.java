package dev.irmill.amdgpu.emulator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The registers and private memory of one wave. Every access to a register is checked here. */
final class Wave {
    /** What a wave may use. {@code scalars} counts the numbered SGPRs. */
    record Resources(int scalars, int vectors, int accumulators, int scratchBytes) {}

    final Chip chip;
    final int lanes;
    final Resources resources;
    final Term execRegister;
    final Term vccRegister;

    /** The registers that the current instruction has read and written. */
    final List<Term> read = new ArrayList<>();

    final List<Term> written = new ArrayList<>();

    final Memory memory;
    final Memory.Region lds;
    final Memory.Region[] scratch;
    final Counters counters;
    final int[] scalars = new int[128];
    private final int[][] vectors = new int[512][];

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

    private final SplittableRandom noise = new SplittableRandom(1);
    private final Counters.Event[] loads = new Counters.Event[768];

    Wave(Chip chip, Memory memory, Memory.Region lds, Resources resources) {
        this.chip = chip;
        this.lanes = chip.lanes();
        this.memory = memory;
        this.lds = lds;
        this.resources = resources;
        this.counters = new Counters(chip);
        this.scratch = new Memory.Region[lanes];
        this.execRegister = Term.parse(lanes == 64 ? "exec" : "exec_lo");
        this.vccRegister = Term.parse(lanes == 64 ? "vcc" : "vcc_lo");
        Arrays.setAll(scalars, index -> noise.nextInt());
        Arrays.setAll(scratch, lane -> Memory.Region.uninitialized("scratch", resources.scratchBytes));
    }

    long exec() {
        return (lanes == 64 ? (long) scalars[Term.EXEC + 1] << 32 : 0) | Integer.toUnsignedLong(scalars[Term.EXEC]);
    }

    boolean isActive(int lane) {
        return (exec() >>> lane & 1) != 0;
    }

    /** The lanes of one register of a tuple. They start as noise. */
    int[] words(Term tuple, int index) {
        int number = tuple.index() - Term.VGPR + index;
        if (vectors[number] == null) {
            vectors[number] = noise.ints(lanes).toArray();
        }
        return vectors[number];
    }

    private boolean isDeclared(int index) {
        if (index >= Term.AGPR) {
            return index - Term.AGPR < resources.accumulators;
        }
        if (index >= Term.VGPR) {
            return index - Term.VGPR < resources.vectors;
        }
        return index < resources.scalars || index >= (chip.isGfx9() ? Term.FLAT_SCRATCH : Term.VCC);
    }

    /** Checks and notes a source whose words the caller takes itself. */
    void use(Term term) {
        check(term, null);
        read.add(term);
    }

    /** Replaces subnormal numbers by zeros of their sign, unless the mode keeps them. Other types stay as they are. */
    long[] flushed(long[] values, char type, boolean results) {
        boolean kept = (denormals >> (type == 'f' ? 0 : 2) & (results ? 2 : 1)) != 0;
        for (int lane = 0; lane < lanes && !kept && "hfd".indexOf(type) >= 0; lane++) {
            double value = Floats.decode(values[lane], type);
            if (Floats.isSubnormal(value, type)) {
                values[lane] = Floats.encode(Math.copySign(0, value), type);
            }
        }
        return values;
    }

    /** Fails if the operand is beyond the declared registers, or a load that could overtake the user is under way. */
    void check(Term term, Counters.Kind loading) {
        Fault.unless(
                !chip.isGfx9() || !term.isVector() || term.width() == 1 || term.index() % 2 == 0,
                "misaligned vector tuple");
        boolean inOrder =
                loading == Counters.Kind.LDS || (loading != null && Counters.isOrdered(loading) && !chip.isGfx12());
        for (int index = term.index(); index >= 0 && index < term.index() + term.width(); index++) {
            if (!isDeclared(index)) {
                throw new Fault(term.text() + " is beyond the declared registers");
            }
            Counters.Event load = loads[index];
            if (load != null && load.isPending() && !(load.kind == loading && inOrder)) {
                throw new Fault(term.text() + " is used before its load was waited for");
            }
        }
    }

    void expect(Term destination, Counters.Event load) {
        check(destination, load.kind);
        written.add(destination);
        Arrays.fill(loads, destination.index(), destination.index() + destination.width(), load);
    }

    /** An operand's value in each lane, with its modifiers applied. Types are as in {@link Term#constant}. */
    long[] read(Term term, char type) {
        use(term);
        long[] values = new long[lanes];
        if (!term.isVector()) {
            Arrays.fill(values, scalar(term, type) >>> (term.half() == Term.HIGH ? 16 : 0));
        }
        int bits = type == 'd' || type == 'l' ? 64 : type == 'h' || type == 's' ? 16 : 32;
        long sign = 1L << (bits - 1);
        for (int lane = 0; lane < lanes; lane++) {
            long value = values[lane];
            if (term.isVector()) {
                int[] low = words(term, 0);
                value = Integer.toUnsignedLong(low[lane]) >>> (term.half() == Term.HIGH ? 16 : 0);
                value |= bits == 64 ? (long) words(term, 1)[lane] << 32 : 0;
            }
            value &= term.absolute() ? sign - 1 : 2 * sign - 1;
            values[lane] = term.negated() ? value ^ sign : value;
        }
        return values;
    }

    long scalar(Term term, char type) {
        use(term);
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
        written.add(term);
        for (int i = 0; i < term.width(); i++) {
            scalars[term.index() + i] = (int) (value >> (32 * i));
        }
    }

    /** Writes the active lanes. */
    void write(Term term, long[] values) {
        check(term, null);
        written.add(term);
        for (int i = 0; i < term.width(); i++) {
            int[] register = words(term, i);
            for (int lane = 0; lane < lanes; lane++) {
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
