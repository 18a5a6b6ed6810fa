package dev.irmill.codegen.object;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a garbage collector finds a frame's values during one call.
 *
 * @param room the bytes of no-operations that stand for the call, for a patcher to fill; 0 if it is made
 */
public record StackMap(long id, int room, List<Location> locations) {
    /** The map that is an instruction's last operand; null if it has none. */
    public static @Nullable StackMap of(MachineFunction function, int instruction) {
        int count = function.operandCount(instruction);
        long last = count == 0 ? Operand.NONE : function.operand(instruction, count - 1);
        return Operand.kind(last) == Operand.REFERENCE && function.referent(last) instanceof StackMap map ? map : null;
    }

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
