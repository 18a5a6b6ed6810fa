package dev.irmill.ir.fold;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Carries a fold of scalars over to vectors. */
final class Lanes {
    /** Longer vectors fold only when they are splats, so that a short input cannot ask for much work. */
    static final int MOST = 4096;

    /** The fold of one lane. It must not keep the array. */
    @FunctionalInterface
    interface Operation {
        @Nullable
        Constant apply(Constant[] operands);
    }

    private Lanes() {}

    /** Whether the lanes of this vector type can be taken one by one. */
    static boolean areCountable(Type vector) {
        return !vector.isScalable() && vector.elementCount() <= MOST;
    }

    /** Folds lane by lane. Scalar operands go to every lane, and a scalar type has one lane. */
    static @Nullable Constant map(Type type, Constant[] operands, Operation operation) {
        if (!type.isVector()) {
            return operation.apply(operands);
        }
        boolean allSplats = true;
        for (Constant operand : operands) {
            allSplats &= operand.splatValue() != null;
        }
        if (allSplats) {
            Constant lane = lane(operands, 0, operation);
            return lane == null ? null : Constants.splat(type, lane);
        }
        if (!areCountable(type)) {
            return null;
        }
        List<Constant> lanes = new ArrayList<>();
        for (int i = 0; i < type.elementCount(); i++) {
            Constant lane = lane(operands, i, operation);
            if (lane == null) {
                return null;
            }
            lanes.add(lane);
        }
        return Constants.aggregate(type, lanes);
    }

    /** Folds an operation whose result is a struct, of which each field has the operands' lanes. */
    static @Nullable Constant mapFields(Type struct, Constant[] operands, IntFunction<Operation> field) {
        List<Constant> fields = new ArrayList<>(2);
        for (int i = 0; i < struct.elementCount(); i++) {
            Constant folded = map(struct.elementAt(i), operands, field.apply(i));
            if (folded == null) {
                return null;
            }
            fields.add(folded);
        }
        return Constants.aggregate(struct, fields);
    }

    private static @Nullable Constant lane(Constant[] operands, int index, Operation operation) {
        Constant[] scalars = new Constant[operands.length];
        for (int i = 0; i < operands.length; i++) {
            Constant scalar = operands[i].type().isVector() ? operands[i].element(index) : operands[i];
            if (scalar == null) {
                return null;
            }
            scalars[i] = scalar;
        }
        return operation.apply(scalars);
    }
}
