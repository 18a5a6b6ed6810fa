package dev.irmill.x86.settings;

import static dev.irmill.x86.isa.Registers.ALL_SSE;
import static dev.irmill.x86.isa.Registers.CALLER_SAVED;

import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Function;
import dev.irmill.x86.isa.Registers;

/** The conventions that leave more registers as they found them than C's does. */
final class PreservedRegisters {
    private static final int R11 = 1 << Registers.R11;
    private static final int RAX = 1 << Registers.RAX;

    private static final int WIN64_SCRATCH_VECTORS = 6;

    private PreservedRegisters() {}

    /** The registers that a function preserves and a C function does not, unless they carry its results. */
    static int promisedBy(Function function) {
        if (function.attributes().function().string("no_caller_saved_registers") != null) {
            return CALLER_SAVED;
        }
        return switch (function.callingConvention()) {
            case CallingConventions.PRESERVE_MOST -> CALLER_SAVED & ~ALL_SSE & ~R11;
            case CallingConventions.PRESERVE_ALL -> CALLER_SAVED & ~R11;
            case CallingConventions.WIN64 -> 1 << Registers.RSI | 1 << Registers.RDI | ALL_SSE << WIN64_SCRATCH_VECTORS;
            case CallingConventions.COLD -> CALLER_SAVED & ~RAX;
            default -> 0;
        };
    }
}
