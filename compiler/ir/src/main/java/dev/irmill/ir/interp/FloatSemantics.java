package dev.irmill.ir.interp;

import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.ElementaryFunctions;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatUnit;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.Rounding;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One floating-point operation, applied to scalars.
 *
 * <p>Where the language allows several results (a NaN's sign and payload, a zero's sign under {@code nsz}, a flushed
 * subnormal, a fused {@code fmuladd}) they are joined. Library functions, and operations that may be reassociated, have
 * no exact result. Theirs is marked approximate while all values are of a moderate size, and is left open beyond that.
 */
final class FloatSemantics {
    private static final int ALGEBRAIC = Flags.REASSOC | Flags.ARCP | Flags.CONTRACT | Flags.AFN;
    private static final double SMALLEST_MODERATE = 1.0 / 64;
    private static final double LARGEST_MODERATE = 1024;

    /** Covers what a float loses when the largest moderate values cancel to the smallest, a few times over. */
    private static final double TOLERANCE = 0.02;

    private final FloatOperation operation;
    private final int flags;
    private final Predicate predicate;
    private final Type resultType;
    private final Type[] operandTypes;
    private final DenormalMode denormals;
    private final Choices choices;

    /** Null in the default environment, where exceptions do not matter. */
    private final @Nullable FloatUnit unit;

    FloatSemantics(
            FloatOperation operation,
            int flags,
            Predicate predicate,
            Type resultType,
            Type[] operandTypes,
            DenormalMode denormals,
            Choices choices,
            @Nullable FloatUnit unit) {
        this.operation = operation;
        this.flags = flags;
        this.predicate = predicate;
        this.resultType = resultType;
        this.operandTypes = operandTypes;
        this.denormals = denormals;
        this.choices = choices;
        this.unit = unit;
    }

    static FloatFormat formatOf(Type type) {
        if (!FloatValue.supports(type)) {
            throw Halt.unsupported("arithmetic on " + type);
        }
        return FloatValue.formatOf(type);
    }

    /** Whether a number is as close to an approximate one as two ways of computing it may be. */
    static boolean isClose(Scalar value, Scalar approximate, FloatFormat format) {
        double expected = approximate.asFloat(format).toDouble();
        return value.isExact()
                && Math.abs(value.asFloat(format).toDouble() - expected) <= TOLERANCE * Math.abs(expected);
    }

    /** The classes of {@link FloatClass} that a value may be in. */
    static int classesOf(Scalar value, FloatFormat format) {
        if (value.kind == Scalar.Kind.APPROXIMATE) {
            return value.asFloat(format).classify();
        }
        int classes = 0;
        for (FloatValue candidate : candidates(value, format)) {
            classes |= candidate.classify();
        }
        if (classes == 0) {
            return FloatClass.ALL;
        }
        return value.isExact() || (classes & FloatClass.NAN) == 0 ? classes : FloatClass.NAN;
    }

    /** Values that between them behave as all that this one stands for; none if it is too open. */
    private static List<FloatValue> candidates(Scalar value, FloatFormat format) {
        if (value.isExact()) {
            return List.of(value.asFloat(format));
        }
        if (format.bits() > Long.SIZE) {
            return List.of();
        }
        FloatValue known = new FloatValue(format, value.bits & ~value.open, 0);
        boolean onlySign = (value.open & Scalar.mask(format.bits() - 1)) == 0;
        return onlySign || known.is(FloatClass.QUIET_NAN) ? List.of(known, known.negate()) : List.of();
    }

    /** Applies fast-math flags to the result of a select, phi or call. */
    static Scalar underFlags(Scalar value, int flags, FloatFormat format, Choices choices) {
        int classes = classesOf(value, format);
        if (value.isPoison() || (classes & FloatClass.excludedBy(flags)) != 0) {
            return Scalar.POISON;
        }
        if ((flags & Flags.NSZ) == 0 || (classes & FloatClass.ZERO) == 0) {
            return value;
        }
        if (format.bits() > Long.SIZE) {
            return choices.keepsAll() ? Scalar.anyOf(value, value) : value;
        }
        Scalar eitherSign = Scalar.partly(value.bits, value.open | (1L << (format.bits() - 1)), value.isUndef());
        return choices.settle(eitherSign, format.bits());
    }

    Scalar evaluate(Scalar[] operands) {
        for (int i = 0; i < operands.length; i++) {
            int excluded = FloatClass.excludedBy(flags);
            boolean broken = excluded != 0
                    && operandTypes[i].isFloat()
                    && (classesOf(operands[i], formatOf(operandTypes[i])) & excluded) != 0;
            if (operands[i].isPoison() || broken) {
                if (unit != null) {
                    throw Halt.undetermined("the exceptions of a call whose result is poison are left open");
                }
                return Scalar.POISON;
            }
        }
        Scalar result = operation.isSignChange() ? changeSign(operands) : arithmetic(operands);
        boolean flagged = resultType.isFloat() && (flags & Flags.FAST) != 0;
        return flagged ? underFlags(result, flags, formatOf(resultType), choices) : result;
    }

    private Scalar changeSign(Scalar[] operands) {
        FloatFormat format = formatOf(resultType);
        Scalar value = operands[0];
        Scalar last = operands[operands.length - 1];
        if (operation == FloatOperation.COPYSIGN && choices.keepsAll()) {
            last = underFlags(last, flags & Flags.NSZ, format, choices);
        }
        boolean keepsApproximation = value.kind == Scalar.Kind.APPROXIMATE && (last == value || last.isExact());
        if ((value.isExact() && last.isExact()) || keepsApproximation) {
            Scalar result = Scalar.of(operation.applyQuietly(value.asFloat(format), last.asFloat(format)));
            return keepsApproximation ? result.approximately() : result;
        }
        if (format.bits() > Long.SIZE) {
            return Scalar.anyOf(value, last);
        }
        long sign = 1L << (format.bits() - 1);
        long openSign = operation == FloatOperation.FABS ? 0 : last.open & sign;
        long bits = operation
                .applyQuietly(value.asFloat(format), last.asFloat(format))
                .low();
        return Scalar.partly(bits, (value.open & (sign - 1)) | openSign, value.isUndef() || last.isUndef());
    }

    private Scalar arithmetic(Scalar[] operands) {
        if (operandTypes[0] instanceof IntType integer) {
            return fromInteger(operands[0], integer.width());
        }
        boolean inexact = choices.keepsAll() && (flags & ALGEBRAIC) != 0 && resultType.isFloat();
        List<List<FloatValue>> alternatives = new ArrayList<>(operands.length);
        for (int i = 0; i < operands.length; i++) {
            inexact |= operands[i].kind == Scalar.Kind.APPROXIMATE;
            alternatives.add(alternativesOf(operands[i], operandTypes[i]));
            if (alternatives.get(i).isEmpty()) {
                return anything(operands);
            }
        }
        if (inexact) {
            return approximate(alternatives, operands);
        }
        Scalar joined = joinAll(alternatives, new FloatValue[operands.length], 0);
        for (Scalar operand : operands) {
            joined = operand.isUndef() && !joined.isExact() && !joined.isPoison() ? Scalar.UNDEF : joined;
        }
        return choices.settle(joined, resultType.scalarBits());
    }

    private Scalar fromInteger(Scalar operand, int width) {
        if (!operand.isExact()) {
            return (flags & Flags.NNEG) != 0 ? Scalar.POISON : anything(new Scalar[] {operand});
        }
        if ((flags & Flags.NNEG) != 0 && operand.signed(width).signum() < 0) {
            return Scalar.POISON;
        }
        BigInteger whole = operation == FloatOperation.SITOFP ? operand.signed(width) : operand.unsigned();
        return Scalar.of(unit().fromInteger(whole, formatOf(resultType)));
    }

    private List<FloatValue> alternativesOf(Scalar operand, Type type) {
        if (type instanceof IntType integer) {
            double power = operand.signed(integer.width()).doubleValue();
            return operand.isExact() ? List.of(FloatValue.of(FloatFormat.DOUBLE, power)) : List.of();
        }
        FloatFormat format = formatOf(type);
        if (operand.kind == Scalar.Kind.APPROXIMATE) {
            return List.of(operand.asFloat(format));
        }
        List<FloatValue> alternatives = new ArrayList<>(2);
        for (FloatValue candidate : candidates(operand, format)) {
            FloatValue flushed = denormals.input().apply(candidate);
            alternatives.add(flushed);
            // An operation that changes nothing else may be dropped, and its flush with it. A compare may not.
            if (choices.keepsAll() && resultType.isFloat() && !flushed.equals(candidate)) {
                // Rewrites that move a negation may change the sign of the zero that a flush leaves.
                alternatives.add(candidate);
                alternatives.add(flushed.negate());
            }
            if (choices.keepsAll() && (flags & Flags.NSZ) != 0 && flushed.isZero()) {
                alternatives.add(flushed.negate());
            }
        }
        return alternatives;
    }

    private Scalar anything(Scalar[] operands) {
        if (unit != null) {
            throw Halt.undetermined("the exceptions of a call on open values are left open");
        }
        if (operation == FloatOperation.FPTOSI || operation == FloatOperation.FPTOUI) {
            return Scalar.POISON;
        }
        boolean undef = Arrays.stream(operands).anyMatch(Scalar::isUndef);
        return Scalar.partly(0, Scalar.mask(resultType.scalarBits()), undef);
    }

    private Scalar approximate(List<List<FloatValue>> alternatives, Scalar[] operands) {
        FloatValue[] values = new FloatValue[operands.length];
        boolean moderate = resultType.isFloat() && !operation.isRounding() && operation != FloatOperation.FREM;
        for (int i = 0; i < values.length; i++) {
            values[i] = alternatives.get(i).get(0);
            moderate &= alternatives.get(i).size() == 1 && isModerate(values[i]);
        }
        FloatValue result = moderate ? toFloat(values) : null;
        return result != null && isModerate(result) ? Scalar.of(result).approximately() : anything(operands);
    }

    private static boolean isModerate(FloatValue value) {
        double magnitude = Math.abs(value.toDouble());
        return value.format().bits() >= Float.SIZE && magnitude >= SMALLEST_MODERATE && magnitude <= LARGEST_MODERATE;
    }

    private Scalar joinAll(List<List<FloatValue>> alternatives, FloatValue[] values, int index) {
        if (index == values.length) {
            return resultType.isFloat() ? floatResults(values) : toInteger(values);
        }
        Scalar joined = null;
        for (FloatValue value : alternatives.get(index)) {
            values[index] = value;
            Scalar result = joinAll(alternatives, values, index + 1);
            joined = joined == null ? result : joined.join(result, resultType.scalarBits());
        }
        return Objects.requireNonNull(joined);
    }

    private Scalar floatResults(FloatValue[] values) {
        FloatValue result = toFloat(values);
        if (!choices.keepsAll()) {
            return Scalar.of(denormals.output().apply(result));
        }
        int classes = 0;
        for (FloatValue value : values) {
            classes |= value.classify();
        }
        if ((classes & FloatClass.SIGNALING_NAN) != 0) {
            // It may be quieted or passed through, and minnum may take it for missing.
            return Scalar.ANY;
        }
        if (operation.isElementary() && !result.isNaN()) {
            if (result.is(FloatClass.NORMAL) && result.format().bits() >= Float.SIZE) {
                return Scalar.of(result).approximately();
            }
            boolean exact = (classes & (FloatClass.ZERO | FloatClass.INFINITY)) != 0 && !result.is(FloatClass.NORMAL);
            return exact ? Scalar.of(result) : Scalar.ANY;
        }
        int width = resultType.scalarBits();
        FloatValue flushed = denormals.output().apply(result);
        Scalar joined = withAnyPayload(result);
        if (!flushed.equals(result)) {
            joined = joined.join(Scalar.of(flushed), width).join(Scalar.of(flushed.negate()), width);
        }
        if (operation == FloatOperation.FMULADD) {
            FloatValue product = FloatOperation.FMUL.applyQuietly(values[0], values[1]);
            return joined.join(withAnyPayload(FloatOperation.FADD.applyQuietly(product, values[2])), width);
        }
        boolean eitherZero = operation == FloatOperation.MINNUM || operation == FloatOperation.MAXNUM;
        return eitherZero && classes == FloatClass.ZERO ? joined.join(Scalar.of(result.negate()), width) : joined;
    }

    private static Scalar withAnyPayload(FloatValue value) {
        FloatFormat format = value.format();
        if (!value.isNaN()) {
            return Scalar.of(value);
        }
        long canonical = FloatValue.nan(format).low();
        return format.bits() > Long.SIZE
                ? Scalar.ANY
                : Scalar.partly(canonical, ~canonical & Scalar.mask(format.bits()), false);
    }

    private FloatUnit unit() {
        return unit != null ? unit : new FloatUnit(Rounding.NEAREST_EVEN);
    }

    private FloatValue toFloat(FloatValue[] values) {
        FloatValue last = values[values.length - 1];
        if (operation.isBasic()) {
            return unit == null ? operation.applyQuietly(values) : operation.apply(unit, values);
        }
        if (operation.isElementary()) {
            if (unit != null || values[0].format().bits() > Long.SIZE) {
                throw Halt.unsupported(operation.keyword() + " on " + resultType + " or with exceptions");
            }
            double estimate = ElementaryFunctions.estimate(operation, values[0].toDouble(), last.toDouble());
            return FloatValue.of(formatOf(resultType), estimate);
        }
        return operation == FloatOperation.LDEXP
                ? unit().scale(values[0], (long) last.toDouble())
                : unit().convert(last, formatOf(resultType));
    }

    private Scalar toInteger(FloatValue[] values) {
        FloatValue value = values[0];
        int width = resultType.scalarBits();
        if (operation == FloatOperation.FCMP || operation == FloatOperation.FCMPS) {
            int outcome = unit().compare(value, values[1], operation == FloatOperation.FCMPS);
            return Scalar.of((predicate.outcomes() & outcome) != 0);
        }
        if (operation == FloatOperation.ILOGB) {
            boolean defined = value.is(FloatClass.NORMAL | FloatClass.SUBNORMAL);
            return defined ? Scalar.wrap(BigInteger.valueOf(value.leadingExponent()), width) : Scalar.ANY;
        }
        boolean signed = operation != FloatOperation.FPTOUI && operation != FloatOperation.FPTOUI_SAT;
        Rounding how = switch (operation) {
            case LRINT -> unit().rounding();
            case LROUND -> Rounding.NEAREST_AWAY;
            default -> Rounding.TOWARD_ZERO;
        };
        BigInteger whole = unit().toInteger(value, width, signed, how);
        if (whole != null) {
            return Scalar.wrap(whole, width);
        }
        if (operation == FloatOperation.FPTOSI_SAT || operation == FloatOperation.FPTOUI_SAT) {
            BigInteger far = BigInteger.valueOf(value.isNaN() ? 0 : value.isNegative() ? -1 : 1);
            return Scalar.wrap(IntegerCalls.clamp(far.shiftLeft(width), width, signed), width);
        }
        return operation == FloatOperation.LRINT || operation == FloatOperation.LROUND ? Scalar.ANY : Scalar.POISON;
    }
}
