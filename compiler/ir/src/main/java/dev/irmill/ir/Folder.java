package dev.irmill.ir;

import org.jspecify.annotations.Nullable;

/** Decides which of the instructions that an {@link IrBuilder} is asked for need not be inserted. */
@FunctionalInterface
public interface Folder {
    /** Inserts every instruction as it was asked for. */
    Folder NONE = (instruction, layout) -> null;

    /** A value that equals the instruction, which is in no block; null to have it inserted. */
    @Nullable
    Value fold(Instruction instruction, DataLayout layout);
}
