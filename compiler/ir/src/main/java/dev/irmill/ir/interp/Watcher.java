package dev.irmill.ir.interp;

import dev.irmill.ir.Instruction;

/** Is shown the values of a run. */
public interface Watcher {
    /** An instruction has given its result. Phis and terminators are not shown, nor is a call that throws. */
    void saw(Instruction instruction, Datum[] operands, Datum result);
}
