package dev.irmill.codegen.variables;

/** What a debugger must be told of a target's registers and of one function's frame. */
public interface DebugTarget {
    /** A register's number in DWARF. */
    int numberOf(int register);

    /** The DWARF number of the register from which a slot is found, or {@link Location.Builder#FRAME_BASE}. */
    int baseOf(int slot);

    /** A slot's distance from its {@link #baseOf base}. */
    int offsetOf(int slot);

    /** The registers that a finished instruction changes, as a set. */
    long writtenBy(int instruction);

    boolean isCall(int instruction);
}
