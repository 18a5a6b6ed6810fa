package dev.irmill.opt.peephole.vector;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.IntegerFolds;

/**
 * Where one lane of a vector comes from, behind any insertions, extractions and shuffles.
 *
 * @param source a scalar, or a vector that is made in some other way
 * @param index the lane of that vector, or {@link #SCALAR}
 */
record Lane(Value source, int index) {
    static final int SCALAR = -1;

    /** Lanes are tracked in the bits of a long. */
    static final int MAX_COUNT = Long.SIZE;

    private static final int MAX_STEPS = 2 * MAX_COUNT;

    /** Whether this is a vector with a known, modest number of lanes. */
    static boolean isTraceable(Type type) {
        return type.isVector() && !type.isScalable() && type.elementCount() <= MAX_COUNT;
    }

    /** The constant index of an insertion or extraction; -1 if it is unknown or out of range. */
    static int indexOf(Instruction access) {
        Value index = access.operand(access.operandCount() - 1);
        long count = access.operand(0).type().elementCount();
        return index instanceof ConstantInt number && IntegerFolds.isBelow(number, count)
                ? (int) number.unsigned()
                : -1;
    }

    /** The lane of the two operands, counted through both, that a shuffle picks; -1 for poison. */
    static int picked(Instruction shuffle, int lane) {
        return ((Constant) shuffle.operand(2)).element(lane) instanceof ConstantInt index ? (int) index.unsigned() : -1;
    }

    static Lane trace(Value vector, int lane) {
        return trace(vector, lane, false);
    }

    /** @param onlyUnshared whether to stop at shuffles below the first step that have other uses */
    static Lane trace(Value vector, int lane, boolean onlyUnshared) {
        Value at = vector;
        int index = lane;
        for (int step = 0; step < MAX_STEPS && at instanceof Instruction instruction; step++) {
            Opcode opcode = instruction.opcode();
            if (index == SCALAR) {
                if (opcode != Opcode.EXTRACT_ELEMENT || indexOf(instruction) < 0) {
                    break;
                }
                index = indexOf(instruction);
                at = instruction.operand(0);
            } else if (onlyUnshared && step > 0 && !instruction.hasOneUse()) {
                break;
            } else if (opcode == Opcode.INSERT_ELEMENT && indexOf(instruction) >= 0) {
                boolean here = indexOf(instruction) == index;
                at = instruction.operand(here ? 1 : 0);
                index = here ? SCALAR : index;
            } else if (opcode == Opcode.SHUFFLE_VECTOR) {
                int picked = picked(instruction, index);
                if (picked < 0) {
                    return new Lane(vector.type().scalar().poison(), SCALAR);
                }
                int count = (int) instruction.operand(0).type().elementCount();
                at = instruction.operand(picked / count);
                index = picked % count;
            } else {
                break;
            }
        }
        Constant element = index != SCALAR && at instanceof Constant constant ? constant.element(index) : null;
        return element != null ? new Lane(element, SCALAR) : new Lane(at, index);
    }

    boolean isScalar() {
        return index == SCALAR;
    }

    boolean isPoison() {
        return source instanceof Poison;
    }
}
