package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MemoryAnnotation;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.isa.Memory;
import org.jspecify.annotations.Nullable;

/** An operand that may be in a register or in memory. A register leaves the base and the index empty. */
record Rm(long first, long base, long index, @Nullable MemoryAnnotation annotation) {
    /** A register whose value may be read from its spill slot instead. */
    static Rm register(int register) {
        return only(Operand.virtual(register, Operand.USE | Operand.FOLDABLE));
    }

    /** A register that must be one, or an immediate. */
    static Rm only(long operand) {
        return new Rm(operand, Operand.NONE, Operand.NONE, null);
    }

    static Rm immediate(long value) {
        return only(Operand.immediate(value));
    }

    static Rm memory(long base, int displacement) {
        return new Rm(Memory.head(displacement), base, Operand.NONE, null);
    }

    boolean isMemory() {
        return Memory.isHead(first);
    }

    /** The same address, so many bytes on. */
    Rm plus(int bytes) {
        return new Rm(Operand.withIndex(first, Memory.displacement(first) + bytes), base, index, null);
    }
}
