package dev.irmill.ir.fold;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatUnit;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.Rounding;
import org.jspecify.annotations.Nullable;

/** Folds the floating-point intrinsics that are no single {@link FloatOperation}: class tests, parts, reductions. */
final class FloatIntrinsics {
    private FloatIntrinsics() {}

    static @Nullable Constant fold(Instruction call, Constant[] arguments) {
        Type type = call.type();
        if (call.intrinsic() == Intrinsic.IS_FPCLASS) {
            return Lanes.map(type, arguments, lane -> isInClass(lane[0], (ConstantInt) lane[1]));
        }
        if (call.callHas(Attr.STRICTFP)) {
            return null;
        }
        return switch (call.intrinsic()) {
            case FREXP -> Lanes.mapFields(type, arguments, field -> lane -> frexp(lane[0], type.elementAt(field)));
            case MODF -> Lanes.mapFields(type, arguments, field -> lane -> modf(lane[0], field == 1));
            case VECTOR_REDUCE_FMAX -> reduce(FloatOperation.MAXNUM, null, arguments[0]);
            case VECTOR_REDUCE_FMIN -> reduce(FloatOperation.MINNUM, null, arguments[0]);
            case VECTOR_REDUCE_FMAXIMUM -> reduce(FloatOperation.MAXIMUM, null, arguments[0]);
            case VECTOR_REDUCE_FMINIMUM -> reduce(FloatOperation.MINIMUM, null, arguments[0]);
            case VECTOR_REDUCE_FADD -> reduce(FloatOperation.FADD, arguments[0], arguments[1]);
            case VECTOR_REDUCE_FMUL -> reduce(FloatOperation.FMUL, arguments[0], arguments[1]);
            default -> null;
        };
    }

    private static @Nullable Constant isInClass(Constant operand, ConstantInt classes) {
        Types types = operand.type().types();
        FloatValue value = FloatValue.of(operand);
        if (value == null) {
            return operand instanceof Poison ? types.i1().poison() : null;
        }
        return types.bool(value.is((int) classes.unsigned()));
    }

    /** The value of a constant that no denormal mode changes. */
    private static @Nullable FloatValue unflushed(@Nullable Constant constant) {
        FloatValue value = FloatValue.of(constant);
        return value == null || value.is(FloatClass.SUBNORMAL) ? null : value;
    }

    private static @Nullable Constant frexp(Constant operand, Type field) {
        FloatValue value = unflushed(operand);
        if (value == null) {
            return operand instanceof Poison ? field.scalar().poison() : null;
        }
        int exponent = value.is(FloatClass.NORMAL) ? value.leadingExponent() + 1 : 0;
        if (field.scalar() instanceof IntType integer) {
            return integer.constant(exponent);
        }
        return new FloatUnit(Rounding.NEAREST_EVEN).scale(value, -exponent).toConstant(field.scalar());
    }

    private static @Nullable Constant modf(Constant operand, boolean wholePart) {
        FloatValue value = unflushed(operand);
        if (value == null) {
            return operand instanceof Poison ? operand : null;
        }
        FloatValue whole = FloatOperation.TRUNC.applyQuietly(value);
        FloatValue fraction = value.isInfinite()
                ? FloatValue.zero(value.format(), false)
                : FloatOperation.FSUB.applyQuietly(value, whole);
        return (wholePart ? whole : fraction.withSign(value.isNegative())).toConstant(operand.type());
    }

    private static @Nullable Constant reduce(FloatOperation operation, @Nullable Constant start, Constant vector) {
        if (!Lanes.areCountable(vector.type())) {
            return null;
        }
        FloatValue result = unflushed(start == null ? vector.element(0) : start);
        for (int i = start == null ? 1 : 0; result != null && i < vector.type().elementCount(); i++) {
            FloatValue lane = unflushed(vector.element(i));
            result = lane == null ? null : operation.applyQuietly(result, lane);
            result = result == null || result.is(FloatClass.SUBNORMAL) ? null : result;
        }
        return result == null ? null : result.toConstant(vector.type().scalar());
    }
}
