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
    record Snapshot(int occupied, int clean, int[] values) {
        int valueIn(int register) {
            return values[Integer.bitCount(occupied & ((1 << register) - 1))];
        }

        int registerOf(int value) {
            int rest = occupied;
            for (int held : values) {
                if (held == value) {
                    return Integer.numberOfTrailingZeros(rest);
                }
                rest &= rest - 1;
            }
            return HOME;
        }

        boolean isClean(int register) {
            return (clean & 1 << register) != 0;
        }
    }

    private final int[] values = new int[Integer.SIZE];
    private final byte[] registers;
    private int occupied;
    private int clean;
    private int everUsed;

    RegisterState(int valueCount) {
        registers = new byte[valueCount];
        Arrays.fill(registers, (byte) HOME);
    }

    int occupied() {
        return occupied;
    }

    /** Every register that has held a value so far. */
    int everUsed() {
        return everUsed;
    }

    int valueIn(int register) {
        return values[register];
    }

    int registerOf(int value) {
        return registers[value];
    }

    boolean isClean(int register) {
        return (clean & 1 << register) != 0;
    }

    void assign(int value, int register, boolean isClean) {
        int bit = 1 << register;
        assert (occupied & bit) == 0 && registers[value] == HOME;
        values[register] = value;
        registers[value] = (byte) register;
        occupied |= bit;
        everUsed |= bit;
        clean = isClean ? clean | bit : clean & ~bit;
    }

    void release(int register) {
        registers[values[register]] = HOME;
        occupied &= ~(1 << register);
    }

    void releaseAll(int set) {
        for (int rest = occupied & set; rest != 0; rest &= rest - 1) {
            release(Integer.numberOfTrailingZeros(rest));
        }
    }

    Snapshot snapshot() {
        int[] held = new int[Integer.bitCount(occupied)];
        int count = 0;
        for (int rest = occupied; rest != 0; rest &= rest - 1) {
            held[count++] = values[Integer.numberOfTrailingZeros(rest)];
        }
        return new Snapshot(occupied, clean & occupied, held);
    }
}
