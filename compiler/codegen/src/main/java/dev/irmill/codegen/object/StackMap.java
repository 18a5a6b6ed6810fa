package dev.irmill.codegen.object;

import java.util.List;

/**
 * Where a garbage collector finds a frame's values during one call.
 *
 * @param room the bytes of no-operations that stand for the call, for a patcher to fill; 0 if it is made
 */
public record StackMap(long id, int room, List<Location> locations) {
    /** The sorts of location. The format numbers them from 2, in this order. */
    public enum Kind {
        /** The value is the register plus the number. */
        DIRECT,
        /** The value is in memory at that address. */
        INDIRECT,
        /** The value is the number. */
        CONSTANT
    }

    /** @param base a register's number in unwind tables; until the frame is laid out, a slot */
    public record Location(Kind kind, int size, int base, long number) {}
}
