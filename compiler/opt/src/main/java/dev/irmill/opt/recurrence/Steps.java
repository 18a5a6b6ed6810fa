package dev.irmill.opt.recurrence;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The instructions by which a loop's variable moves on, and what their flags promise. */
public final class Steps {
    /** Enough for a loop that has been unrolled. */
    private static final int MAX_STEPS = 16;

    private Steps() {}

    /**
     * The additions of invariants that lead from a phi of the header to its next value, last first; null if the next
     * value comes about in another way.
     */
    public static @Nullable List<Instruction> of(Instruction phi, LoopBody body) {
        if (phi.block() != body.header()) {
            return null;
        }
        List<Instruction> steps = new ArrayList<>(2);
        Value value = phi.incomingValue(body.latch());
        while (value != phi) {
            Value previous = body.defines(value) ? previous((Instruction) value, body) : null;
            if (previous == null || steps.size() == MAX_STEPS) {
                return null;
            }
            steps.add((Instruction) value);
            value = previous;
        }
        return steps;
    }

    /** False if a step of an affine phi is an {@code or}, which adds only by its flag. */
    public static boolean canLoseFlags(Instruction phi, LoopBody body) {
        return Objects.requireNonNull(of(phi, body)).stream().noneMatch(step -> step.is(Opcode.OR));
    }

    /** Makes an affine phi fit for a new use, in iterations in which it was free to be poison. */
    public static void clearFlags(Instruction phi, LoopBody body) {
        Objects.requireNonNull(of(phi, body)).forEach(step -> step.clearFlags(Flags.POISON_GENERATING));
    }

    private static @Nullable Value previous(Instruction step, LoopBody body) {
        if (isAddition(step) && !body.defines(step.operand(0))) {
            return step.operand(1);
        }
        if (!isAddition(step) && !step.is(Opcode.SUB) && !step.is(Opcode.GEP)) {
            return null;
        }
        for (int i = 1; i < step.operandCount(); i++) {
            if (body.defines(step.operand(i))) {
                return null;
            }
        }
        return step.operand(0);
    }

    /** The invariant operand of a step that is no GEP. */
    static Value addend(Instruction step, LoopBody body) {
        return step.operand(body.defines(step.operand(0)) ? 1 : 0);
    }

    static boolean isAddition(Instruction at) {
        return at.is(Opcode.ADD) || (at.is(Opcode.OR) && at.has(Flags.DISJOINT));
    }

    /** Whether it is a sum, a difference or a product. A shift into the sign bit is none: its factor has two readings. */
    static boolean isLinear(Instruction at) {
        if (at.is(Opcode.SHL)) {
            return at.operand(1) instanceof ConstantInt count
                    && count.signed() >= 0
                    && count.signed() < count.width() - 1;
        }
        return isAddition(at) || at.is(Opcode.SUB) || at.is(Opcode.MUL);
    }

    /** Whether an integer operation gives the mathematical result, or else poison. */
    static boolean isExact(Instruction at, boolean signed) {
        return at.has(signed ? Flags.NSW : Flags.NUW) || (at.is(Opcode.OR) && at.has(Flags.DISJOINT));
    }

    static boolean areExact(List<Instruction> steps, boolean signed) {
        for (Instruction step : steps) {
            if (!isExact(step, signed)) {
                return false;
            }
        }
        return true;
    }
}
