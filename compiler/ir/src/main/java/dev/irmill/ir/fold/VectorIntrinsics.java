package dev.irmill.ir.fold;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Folds the intrinsics that work across lanes: integer reductions, reversal, subvectors and lane masks. */
final class VectorIntrinsics {

    private VectorIntrinsics() {}

    static @Nullable Constant fold(Instruction call, Constant[] arguments, DataLayout layout) {
        Type type = call.type();
        return switch (call.intrinsic()) {
            case VECTOR_REDUCE_ADD -> reduce(arguments[0], Opcode.ADD, layout);
            case VECTOR_REDUCE_MUL -> reduce(arguments[0], Opcode.MUL, layout);
            case VECTOR_REDUCE_AND -> reduce(arguments[0], Opcode.AND, layout);
            case VECTOR_REDUCE_OR -> reduce(arguments[0], Opcode.OR, layout);
            case VECTOR_REDUCE_XOR -> reduce(arguments[0], Opcode.XOR, layout);
            case VECTOR_REDUCE_SMAX -> reduce(arguments[0], Intrinsic.SMAX);
            case VECTOR_REDUCE_SMIN -> reduce(arguments[0], Intrinsic.SMIN);
            case VECTOR_REDUCE_UMAX -> reduce(arguments[0], Intrinsic.UMAX);
            case VECTOR_REDUCE_UMIN -> reduce(arguments[0], Intrinsic.UMIN);
            case VECTOR_REVERSE ->
                arguments[0].splatValue() != null
                        ? arguments[0]
                        : AggregateFolds.generate(type, i -> arguments[0].element(type.elementCount() - 1 - i));
            case VECTOR_EXTRACT -> extract(type, arguments[0], arguments[1]);
            case VECTOR_INSERT -> insert(arguments[0], arguments[1], arguments[2]);
            case GET_ACTIVE_LANE_MASK -> laneMask(type, arguments[0], arguments[1]);
            default -> null;
        };
    }

    private static @Nullable Constant reduce(Constant vector, Opcode opcode, DataLayout layout) {
        if (vector.isZero()) {
            return vector.element(0);
        }
        return reduce(vector, pair -> ConstantFolder.binary(opcode, pair[0], pair[1], 0, layout));
    }

    private static @Nullable Constant reduce(Constant vector, Intrinsic extremum) {
        Constant lane = vector.splatValue();
        IntType type = (IntType) vector.type().scalar();
        return lane != null ? lane : reduce(vector, pair -> IntegerIntrinsics.scalar(extremum, type, pair));
    }

    /** Combines the lanes from first to last. */
    static @Nullable Constant reduce(Constant vector, Lanes.Operation combine) {
        if (vector instanceof Poison || !Lanes.areCountable(vector.type())) {
            return vector instanceof Poison ? vector.element(0) : null;
        }
        Constant result = vector.element(0);
        for (int i = 1; result != null && i < vector.type().elementCount(); i++) {
            result = combine.apply(new Constant[] {result, Objects.requireNonNull(vector.element(i))});
        }
        return result;
    }

    private static @Nullable Constant extract(Type type, Constant vector, Constant index) {
        if (!(index instanceof ConstantInt start) || !fits(type, start, vector.type())) {
            return null;
        }
        Constant lane = vector.splatValue();
        return lane != null
                ? Constants.splat(type, lane)
                : AggregateFolds.generate(type, i -> vector.element(start.unsigned() + i));
    }

    private static @Nullable Constant insert(Constant vector, Constant part, Constant index) {
        if (!(index instanceof ConstantInt start) || !fits(part.type(), start, vector.type())) {
            return null;
        }
        return AggregateFolds.generate(vector.type(), i -> {
            long within = i - start.unsigned();
            return within >= 0 && within < part.type().elementCount() ? part.element(within) : vector.element(i);
        });
    }

    private static boolean fits(Type part, ConstantInt start, Type whole) {
        long room = whole.elementCount() - part.elementCount();
        return room >= 0 && IntegerFolds.isBelow(start, room + 1);
    }

    private static @Nullable Constant laneMask(Type type, Constant base, Constant limit) {
        if (!(base instanceof ConstantInt from) || !(limit instanceof ConstantInt to)) {
            return null;
        }
        if (!IntegerFolds.holds(Predicate.ULT, from, to)) {
            return type.zero();
        }
        ConstantInt active = IntegerFolds.wrapping(Opcode.SUB, to, from);
        return AggregateFolds.generate(type, i -> type.types().bool(!IntegerFolds.isBelow(active, i + 1L)));
    }
}
