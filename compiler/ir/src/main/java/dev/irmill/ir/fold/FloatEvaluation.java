package dev.irmill.ir.fold;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Effects;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Undef;
import dev.irmill.ir.fp.ConstrainedCall;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.ElementaryFunctions;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatUnit;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.MathLibrary;
import dev.irmill.ir.fp.Rounding;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation of a floating-point operation on constants, in every environment that it may run in.
 *
 * <p>Where the rounding mode or the denormal mode is dynamic, each possible mode is tried. There is a result only if
 * all agree, and the exceptions are those of any.
 */
public final class FloatEvaluation {
    private static final List<Rounding> EVERY_ROUNDING = List.of(Rounding.values());
    private static final List<Rounding> DEFAULT_ROUNDING = List.of(Rounding.NEAREST_EVEN);

    private final Instruction instruction;
    private final FloatOperation operation;
    private final @Nullable ConstrainedCall constrained;
    private final Type scalar;
    private final @Nullable Constant result;
    private boolean mayRaise;
    private boolean undetermined;

    private FloatEvaluation(
            Instruction instruction,
            FloatOperation operation,
            @Nullable ConstrainedCall constrained,
            Constant[] operands) {
        this.instruction = instruction;
        this.operation = operation;
        this.constrained = constrained;
        this.scalar = instruction.type().scalar();
        Constant value = Lanes.map(instruction.type(), operands, this::lane);
        this.mayRaise |= value == null;
        this.result = undetermined ? null : value;
    }

    /** Folds an operation in the default environment. A library call folds only if it leaves {@code errno} alone. */
    static @Nullable Constant fold(Instruction instruction, FloatOperation operation, Constant[] operands) {
        return new FloatEvaluation(instruction, operation, null, operands).result;
    }

    /** Evaluates a constrained call; null if an operand is not constant. */
    public static @Nullable FloatEvaluation of(Instruction call, ConstrainedCall constrained) {
        Constant[] operands = new Constant[constrained.operation().arity()];
        for (int i = 0; i < operands.length; i++) {
            if (!(call.operand(i) instanceof Constant operand)) {
                return null;
            }
            operands[i] = operand;
        }
        return new FloatEvaluation(call, constrained.operation(), constrained, operands);
    }

    /** The value; null if it is not known, or depends on the environment. */
    public @Nullable Constant result() {
        return result;
    }

    /** False only if no exception is raised in any environment. */
    public boolean mayRaise() {
        return mayRaise;
    }

    private @Nullable Constant lane(Constant[] written) {
        if (scalar.isFloat() && !FloatValue.supports(scalar)) {
            return null;
        }
        Constant[] operands = written.clone();
        int classes = 0;
        for (int i = 0; i < operands.length; i++) {
            mayRaise |= operands[i].isUndefOrPoison();
            if (operands[i] instanceof Poison) {
                return scalar.poison();
            }
            if (operands[i] instanceof Undef && operation == FloatOperation.FNEG) {
                return operands[i];
            }
            operands[i] = operands[i] instanceof Undef ? chooseFor(operands[i].type()) : operands[i];
            FloatValue real = FloatValue.of(operands[i]);
            if (real == null && !(operands[i] instanceof ConstantInt)) {
                return null;
            }
            classes |= real == null ? 0 : real.classify();
        }
        Constant value = inEveryEnvironment(operands, (classes & FloatClass.SUBNORMAL) != 0);
        FloatValue real = FloatValue.of(value);
        classes |= real == null ? 0 : real.classify();
        if (value == null || (mayWriteErrno() && setsErrno(operands, value))) {
            return null;
        }
        return (classes & FloatClass.excludedBy(instruction.flags())) != 0 ? scalar.poison() : value;
    }

    /** The value that an undef operand takes: a NaN where that decides the result, as LLVM chooses too. */
    private Constant chooseFor(Type type) {
        boolean decides = operation.arity() > 1 && !operation.isSignChange() && FloatValue.supports(type);
        return decides ? FloatValue.nan(FloatValue.formatOf(type)).toConstant(type) : type.zero();
    }

    private boolean mayWriteErrno() {
        return instruction.opcode() == Opcode.CALL
                && instruction.intrinsic() == Intrinsic.NONE
                && Effects.ofCall(instruction).mayWrite();
    }

    private boolean setsErrno(Constant[] operands, Constant value) {
        List<FloatValue> reals = new ArrayList<>();
        for (Constant operand : operands) {
            FloatValue real = FloatValue.of(operand);
            if (real != null) {
                reals.add(real);
            }
        }
        FloatValue real = FloatValue.of(value);
        return real != null && MathLibrary.mayFail(operation, reals, real);
    }

    private @Nullable Constant inEveryEnvironment(Constant[] operands, boolean anySubnormal) {
        List<Rounding> roundings = DEFAULT_ROUNDING;
        if (constrained != null) {
            roundings = constrained.rounding() == null ? EVERY_ROUNDING : List.of(constrained.rounding());
        }
        DenormalMode.Flush input = anySubnormal && !operation.isSignChange()
                ? DenormalMode.at(instruction, operands[0].type()).input()
                : DenormalMode.Flush.NEVER;
        Constant agreed = null;
        for (Rounding rounding : roundings) {
            for (DenormalMode.Flush flush : input.possibilities()) {
                FloatUnit unit = new FloatUnit(rounding);
                Constant value = flushOutput(evaluate(unit, flush, operands));
                if (value == null) {
                    return null;
                }
                mayRaise |= unit.raised() != 0;
                undetermined |= agreed != null && agreed != value;
                agreed = value;
            }
        }
        return agreed;
    }

    private @Nullable Constant flushOutput(@Nullable Constant value) {
        FloatValue real = FloatValue.of(value);
        if (real == null || !real.is(FloatClass.SUBNORMAL) || operation.isSignChange()) {
            return value;
        }
        DenormalMode.Flush output = DenormalMode.at(instruction, scalar).output();
        mayRaise |= output != DenormalMode.Flush.NEVER;
        return output == DenormalMode.Flush.DYNAMIC ? null : output.apply(real).toConstant(scalar);
    }

    private @Nullable Constant evaluate(FloatUnit unit, DenormalMode.Flush flush, Constant[] operands) {
        if (operands[0] instanceof ConstantInt number) {
            BigInteger whole = operation == FloatOperation.SITOFP ? number.bigSigned() : number.bigUnsigned();
            return unit.fromInteger(whole, FloatValue.formatOf(scalar)).toConstant(scalar);
        }
        FloatValue[] reals = new FloatValue[operands.length];
        for (int i = 0; i < reals.length; i++) {
            reals[i] = flush.apply(
                    operands[i] instanceof ConstantInt power
                            ? FloatValue.of(
                                    FloatFormat.DOUBLE, power.bigSigned().doubleValue())
                            : Objects.requireNonNull(FloatValue.of(operands[i])));
        }
        if (scalar instanceof IntType integer) {
            return toInteger(unit, integer, reals);
        }
        FloatValue value = toFloat(unit, reals);
        return value == null ? null : value.toConstant(scalar);
    }

    private @Nullable FloatValue toFloat(FloatUnit unit, FloatValue[] reals) {
        FloatValue last = reals[reals.length - 1];
        if (operation == FloatOperation.FMULADD && constrained != null && constrained.strict()) {
            // It may also be computed unfused, and then raises what the product does.
            unit.add(unit.multiply(reals[0], reals[1]), last);
        }
        if (operation.isBasic()) {
            return constrained == null ? operation.applyQuietly(reals) : operation.apply(unit, reals);
        }
        if (operation.isElementary()) {
            unit.raise(FloatUnit.INEXACT);
            boolean nearest = unit.rounding() == Rounding.NEAREST_EVEN;
            return nearest ? ElementaryFunctions.evaluate(operation, reals[0], last) : null;
        }
        if (operation == FloatOperation.LDEXP) {
            return unit.scale(reals[0], (long) last.toDouble());
        }
        return unit.convert(last, FloatValue.formatOf(scalar));
    }

    private @Nullable Constant toInteger(FloatUnit unit, IntType type, FloatValue[] reals) {
        FloatValue value = reals[0];
        if (operation == FloatOperation.FCMP || operation == FloatOperation.FCMPS) {
            Predicate predicate = constrained == null ? instruction.predicate() : constrained.predicate();
            int outcome = unit.compare(value, reals[1], operation == FloatOperation.FCMPS);
            return type.types().bool((predicate.outcomes() & outcome) != 0);
        }
        if (operation == FloatOperation.ILOGB) {
            return value.is(FloatClass.NORMAL | FloatClass.SUBNORMAL) ? type.constant(value.leadingExponent()) : null;
        }
        boolean signed = operation != FloatOperation.FPTOUI && operation != FloatOperation.FPTOUI_SAT;
        Rounding how = switch (operation) {
            case LRINT -> unit.rounding();
            case LROUND -> Rounding.NEAREST_AWAY;
            default -> Rounding.TOWARD_ZERO;
        };
        BigInteger whole = unit.toInteger(value, type.width(), signed, how);
        if (whole != null) {
            return type.constant(whole);
        }
        return switch (operation) {
            case FPTOSI_SAT ->
                value.isNaN()
                        ? type.zero()
                        : value.isNegative() ? IntegerFolds.signedMin(type) : IntegerFolds.signedMax(type);
            case FPTOUI_SAT -> type.constant(value.isNaN() || value.isNegative() ? 0 : -1);
            case FPTOSI, FPTOUI -> constrained == null ? type.poison() : null;
            default -> null;
        };
    }
}
