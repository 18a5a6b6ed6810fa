package dev.irmill.ir.interp;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.ConstrainedCall;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatUnit;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.Rounding;
import java.math.BigInteger;
import java.util.Objects;

/** The floating-point intrinsics that are more than one operation in the default environment. */
final class FloatCalls {
    private FloatCalls() {}

    static Scalar binary(Run run, FloatOperation operation, int flags, Type type, Scalar left, Scalar right) {
        Type[] types = {type, type};
        return new FloatSemantics(
                        operation, flags, Predicate.F_FALSE, type, types, DenormalMode.IEEE, run.choices, null)
                .evaluate(new Scalar[] {left, right});
    }

    static Datum constrained(Run run, Instruction call, Datum[] arguments) {
        ConstrainedCall constrained = ConstrainedCall.of(call);
        if (constrained == null) {
            throw Halt.unsupported(Objects.requireNonNull(call.calledFunction()).toString());
        }
        FloatUnit unit = new FloatUnit(Objects.requireNonNullElseGet(constrained.rounding(), run.world::rounding));
        Datum result = run.operations.floating(call, constrained.operation(), constrained.predicate(), arguments, unit);
        run.exceptions |= unit.raised();
        run.strictExceptions |= constrained.strict() ? unit.raised() : 0;
        return result;
    }

    static Datum isInClass(Run run, Instruction call, Datum[] arguments) {
        Type type = call.operand(0).type();
        long wanted = ((Scalar) arguments[1]).bits;
        return Aggregate.lanes(call.type(), lane -> {
            Scalar value = run.operations.use(arguments[0], lane, type);
            int classes = FloatSemantics.classesOf(value, FloatSemantics.formatOf(type));
            if (value.isPoison()) {
                return value;
            }
            boolean known = (classes & wanted) == 0 || (classes & ~wanted) == 0;
            return known ? Scalar.of((classes & wanted) != 0) : Scalar.partly(0, 1, value.isUndef());
        });
    }

    static Datum frexp(Run run, Instruction call, Datum argument) {
        Type type = call.operand(0).type();
        Type fields = call.type();
        return Aggregate.of(
                fields,
                field -> Aggregate.lanes(type, lane -> {
                    Scalar scalar = run.operations.use(argument, lane, type);
                    FloatValue value = scalar.asFloat(FloatSemantics.formatOf(type));
                    int width = fields.elementAt(field).scalarBits();
                    if (!scalar.isExact() || value.isNaN() || (field == 1 && value.isInfinite())) {
                        return scalar.isPoison() || run.choices.keepsAll() ? scalar.join(Scalar.UNDEF, width) : scalar;
                    }
                    int exponent = value.isZero() || value.isInfinite() ? 0 : value.leadingExponent() + 1;
                    return field == 0
                            ? Scalar.of(new FloatUnit(Rounding.NEAREST_EVEN).scale(value, -exponent))
                            : Scalar.wrap(BigInteger.valueOf(exponent), width);
                }));
    }

    /** A reduction, from its start value if it has one, through the lanes in order. */
    static Datum reduce(Run run, Instruction call, FloatOperation operation, Datum[] arguments) {
        int count = call.argumentCount();
        Aggregate vector = (Aggregate) arguments[count - 1];
        Type type = call.type();
        Scalar result = run.operations.use(arguments[0], 0, type);
        for (int lane = count == 2 ? 0 : 1; lane < vector.size(); lane++) {
            result = binary(run, operation, call.flags(), type, result, run.operations.use(vector, lane, type));
        }
        return result;
    }
}
