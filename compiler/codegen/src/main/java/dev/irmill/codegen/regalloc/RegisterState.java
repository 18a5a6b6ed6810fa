package dev.irmill.codegen.regalloc;

import java.util.Arrays;

/**
 * Which value each register holds at the scan's current point. A value has at most one register; a live value with none
 * is at its <em>home</em>: in its slot, or to be made from its recipe. A register is <em>clean</em> if its value is at
 * home too, so that giving it up costs no store.
 */
final class RegisterState {
    /** In place of a register: the value's home. */
    static final int HOME = -1;

    /** The state at one point, kept. The values are listed in the order of their registers. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Snapshot(long occupied, long clean, int[] values) {
        int valueIn(int register) {
            return values[Long.bitCount(occupied & ((1L << register) - 1))];
        }

        int registerOf(int value) {
            long rest = occupied;
            for (int held : values) {
                if (held == value) {
                    return Long.numberOfTrailingZeros(rest);
                }
                rest &= rest - 1;
            }
            return HOME;
        }

        boolean isClean(int register) {
            return (clean & 1L << register) != 0;
        }
    }

    private final int[] values = new int[Long.SIZE];
    private final byte[] registers;
    private long occupied;
    private long clean;
    private long everUsed;

    RegisterState(int valueCount) {
        registers = new byte[valueCount];
        Arrays.fill(registers, (byte) HOME);
    }

    long occupied() {
        return occupied;
    }

    /** Every register that has held a value so far. */
    long everUsed() {
        return everUsed;
    }

    /** Counts registers that are written though no value is assigned to them, as those of fixed inputs are. */
    void noteUsed(long registers) {
        everUsed |= registers;
    }

    int valueIn(int register) {
        return values[register];
    }

    int registerOf(int value) {
        return registers[value];
    }

    boolean isClean(int register) {
        return (clean & 1L << register) != 0;
    }

    void assign(int value, int register, boolean isClean) {
        long bit = 1L << register;
        assert (occupied & bit) == 0 && registers[value] == HOME;
        values[register] = value;
        registers[value] = (byte) register;
        occupied |= bit;
        everUsed |= bit;
        clean = isClean ? clean | bit : clean & ~bit;
    }

    void release(int register) {
        registers[values[register]] = HOME;
        occupied &= ~(1L << register);
    }

    void releaseAll(long set) {
        for (long rest = occupied & set; rest != 0; rest &= rest - 1) {
            release(Long.numberOfTrailingZeros(rest));
        }
    }

    Snapshot snapshot() {
        int[] held = new int[Long.bitCount(occupied)];
        int count = 0;
        for (long rest = occupied; rest != 0; rest &= rest - 1) {
            held[count++] = values[Long.numberOfTrailingZeros(rest)];
        }
        return new Snapshot(occupied, clean & occupied, held);
    }
}
