package dev.irmill.codegen.variables;

import dev.irmill.ir.Local;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where selection has put an IR value. */
public sealed interface Home {
    /** In a virtual register, and so wherever the allocator keeps that. */
    record Register(int virtual) implements Home {}

    /** The value is this address in the frame. */
    record FrameAddress(int slot, int offset) implements Home {}

    /** The value lies at this address in the frame, which nothing overwrites. */
    record InFrame(int slot, int offset) implements Home {}

    /** What a selector knows of the values of a function that it has finished. */
    interface Directory {
        /** Null if the value is computed nowhere, or in a form that a debugger cannot read. */
        @Nullable
        Home of(Local value);

        /** By physical register, the virtual ones that it holds when the function is entered. */
        Map<Integer, Integer> arrivals();
    }
}
