package dev.irmill.codegen.object;

import java.util.ArrayList;
import java.util.List;

/**
 * How to find the caller's frame at each point of a function. Registers have their DWARF numbers, and each step holds
 * from its code offset on. At the entry the frame's address is the stack pointer plus 8.
 */
public final class FrameSteps {
    /** The number of the return address among the registers. */
    public static final int RETURN_ADDRESS = 16;

    /** The unit in which a table counts the distances of saved registers. */
    public static final int SLOT = -8;

    public enum Kind {
        DEFINE,
        DEFINE_OFFSET,
        DEFINE_REGISTER,
        SAVED,
        RESTORED,
        REMEMBER,
        RECALL,
        ADJUST_OFFSET,
        /** As {@link #SAVED}, with the distance counted from the register that the frame is found by. */
        SAVED_ABOVE_REGISTER,
        ENCODED
    }

    /**
     * @param code for {@link Kind#ENCODED}
     * @param written whether assembly has a directive for it, so that a listing needs none
     */
    public record Step(int offset, Kind kind, int register, long distance, byte[] code, boolean written) {
        private static final byte[] NO_CODE = {};

        Step(int offset, Kind kind, int register, long distance) {
            this(offset, kind, register, distance, NO_CODE, false);
        }

        public static Step written(Kind kind, int register, long distance) {
            return new Step(0, kind, register, distance, NO_CODE, true);
        }

        public static Step encoded(byte[] code) {
            return new Step(0, Kind.ENCODED, 0, 0, code, true);
        }

        public Step at(int otherOffset) {
            return new Step(otherOffset, kind, register, distance, code, written);
        }
    }

    final List<Step> steps = new ArrayList<>();

    FrameSteps() {}

    public void add(Step step) {
        steps.add(step);
    }

    /** The frame's address is now this far above a register. */
    public void define(int offset, int register, long distance) {
        steps.add(new Step(offset, Kind.DEFINE, register, distance));
    }

    /** The frame's address is now this far above the same register as before. */
    public void defineOffset(int offset, long distance) {
        steps.add(new Step(offset, Kind.DEFINE_OFFSET, 0, distance));
    }

    /** The frame's address is now as far above another register. */
    public void defineRegister(int offset, int register) {
        steps.add(new Step(offset, Kind.DEFINE_REGISTER, register, 0));
    }

    /** The caller's value of a register is at this negative distance from the frame's address. */
    public void saved(int offset, int register, long distance) {
        steps.add(new Step(offset, Kind.SAVED, register, distance));
    }

    /** A register holds the caller's value again. */
    public void restored(int offset, int register) {
        steps.add(new Step(offset, Kind.RESTORED, register, 0));
    }

    /** Pushes the whole state, as before an epilogue that more code follows. */
    public void remember(int offset) {
        steps.add(new Step(offset, Kind.REMEMBER, 0, 0));
    }

    /** Pops the state that {@link #remember} pushed. */
    public void recall(int offset) {
        steps.add(new Step(offset, Kind.RECALL, 0, 0));
    }
}
