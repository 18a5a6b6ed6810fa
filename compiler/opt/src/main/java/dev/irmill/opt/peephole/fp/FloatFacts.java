package dev.irmill.opt.peephole.fp;

import static dev.irmill.ir.fp.FloatClass.ALL;
import static dev.irmill.ir.fp.FloatClass.INFINITY;
import static dev.irmill.ir.fp.FloatClass.NAN;
import static dev.irmill.ir.fp.FloatClass.NEGATIVE;
import static dev.irmill.ir.fp.FloatClass.POSITIVE;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.ConstrainedCall;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.Rounding;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.analysis.ValueFacts;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link FloatClass classes} that a value, or any lane of it, may be in. It looks a few instructions deep and
 * remembers nothing, so it stays right while a pass makes changes.
 */
final class FloatFacts {
    private static final int DEEPEST = 5;
    private static final int WIDEST_PHI = 4;

    private final ValueFacts integers;
    private final boolean trustsFlags;

    /**
     * @param trustsFlags whether {@code nnan} and {@code ninf} rule classes out. They only make a value poison, and the
     *     processor still computes with it, so a question about exceptions must not trust them.
     */
    FloatFacts(ValueFacts integers, boolean trustsFlags) {
        this.integers = integers;
        this.trustsFlags = trustsFlags;
    }

    Function function() {
        return integers.function();
    }

    DenormalMode denormals(Type type) {
        return DenormalMode.of(function(), type);
    }

    int classes(Value value) {
        return classes(value, 0);
    }

    boolean isNever(Value value, int classes) {
        return (classes(value) & classes) == 0;
    }

    /** Whether the sign bit is set, that of a NaN too. */
    Truth signBit(Value value) {
        return signBit(value, 0);
    }

    private Truth signBit(Value value, int depth) {
        FloatOperation operation = depth < DEEPEST ? FloatOperation.of(value) : null;
        if (operation != null && operation.isSignChange() && !((Instruction) value).has(Flags.NSZ)) {
            Truth source = signBit(((Instruction) value).operand(operation.arity() - 1), depth + 1);
            return switch (operation) {
                case FABS -> Truth.FALSE;
                case FNEG -> source.not();
                default -> source;
            };
        }
        if (depth < DEEPEST && value instanceof Instruction select && select.is(Opcode.SELECT)) {
            Truth first = signBit(select.operand(1), depth + 1);
            if (first.isKnown() && first == signBit(select.operand(2), depth + 1)) {
                return first;
            }
        }
        int classes = classes(value, depth);
        if ((classes & ~POSITIVE) == 0) {
            return Truth.FALSE;
        }
        return (classes & ~NEGATIVE) == 0 ? Truth.TRUE : Truth.UNKNOWN;
    }

    private int classes(Value value, int depth) {
        if (!FloatValue.supports(value.type())) {
            return ALL;
        }
        if (value instanceof Constant constant) {
            return ofConstant(constant);
        }
        int classes = byConditions(value);
        if (value instanceof Argument argument) {
            return classes & ~FloatClass.excludedBy(argument.attributes());
        }
        if (!(value instanceof Instruction instruction)) {
            return classes;
        }
        if (instruction.opcode().isCall()) {
            Function callee = instruction.calledFunction();
            classes &=
                    ~FloatClass.excludedBy(instruction.callSite().attributes().result());
            classes &= callee == null
                    ? ALL
                    : ~FloatClass.excludedBy(callee.attributes().result());
        }
        int computed = depth < DEEPEST ? ofInstruction(instruction, depth + 1) : ALL;
        if (instruction.has(Flags.NSZ) && (computed & FloatClass.ZERO) != 0) {
            computed |= FloatClass.ZERO;
        }
        return classes & computed & (trustsFlags ? ~FloatClass.excludedBy(instruction.flags()) : ALL);
    }

    private int ofConstant(Constant constant) {
        FloatValue value = FloatValue.of(constant);
        if (value != null) {
            return value.classify();
        }
        if (!(constant instanceof ConstantAggregate)) {
            return constant instanceof Poison && trustsFlags ? 0 : ALL;
        }
        int classes = 0;
        for (Constant lane : constant.operands()) {
            classes |= ofConstant(lane);
        }
        return classes;
    }

    private int byConditions(Value value) {
        int classes = ALL;
        for (ValueFacts.Known known : integers.conditionsAbout(value)) {
            ClassTest test = ClassTest.of(known.condition(), function());
            if (test != null && test.subject() == value) {
                classes &= known.truth() ? test.whenTrue() : test.whenFalse();
            }
        }
        return classes;
    }

    private int ofInstruction(Instruction instruction, int depth) {
        ConstrainedCall constrained = ConstrainedCall.of(instruction);
        FloatOperation operation = constrained != null ? constrained.operation() : FloatOperation.of(instruction);
        if (operation != null) {
            return ofOperation(instruction, operation, constrained, depth);
        }
        return switch (instruction.opcode()) {
            case SELECT -> ofArm(instruction, true, depth) | ofArm(instruction, false, depth);
            case EXTRACT_ELEMENT -> classes(instruction.operand(0), depth);
            case INSERT_ELEMENT, SHUFFLE_VECTOR ->
                classes(instruction.operand(0), depth) | classes(instruction.operand(1), depth);
            case PHI -> ofPhi(instruction, depth);
            case CALL ->
                switch (instruction.intrinsic()) {
                    case ARITHMETIC_FENCE, VECTOR_REVERSE -> classes(instruction.operand(0), depth);
                    case VECTOR_REDUCE_FMAX, VECTOR_REDUCE_FMIN, VECTOR_REDUCE_FMAXIMUM, VECTOR_REDUCE_FMINIMUM -> {
                        int lanes = classes(instruction.operand(0), depth);
                        yield denormals(instruction.type()).isIeee() ? ClassTransfer.quieted(lanes) : ALL;
                    }
                    default -> ALL;
                };
            default -> ALL;
        };
    }

    private int ofArm(Instruction select, boolean truth, int depth) {
        Value arm = select.operand(truth ? 1 : 2);
        ClassTest test = ClassTest.of(select.operand(0), function());
        int allowed = test == null || test.subject() != arm ? ALL : truth ? test.whenTrue() : test.whenFalse();
        return classes(arm, depth) & allowed;
    }

    /** An input may come from an earlier turn of a loop, of which the conditions that hold here say nothing. */
    private int ofPhi(Instruction phi, int depth) {
        if (phi.operandCount() > WIDEST_PHI) {
            return ALL;
        }
        FloatFacts unconditional = new FloatFacts(new ValueFacts(function()), trustsFlags);
        int classes = 0;
        for (int i = 0; i < phi.operandCount(); i++) {
            classes |= phi.operand(i) == phi ? 0 : unconditional.classes(phi.operand(i), Math.max(depth, DEEPEST - 1));
        }
        return classes;
    }

    private int ofOperation(
            Instruction instruction, FloatOperation operation, @Nullable ConstrainedCall constrained, int depth) {
        Value first = instruction.operand(0);
        if (operation == FloatOperation.SITOFP || operation == FloatOperation.UITOFP) {
            return ofInteger(first, operation == FloatOperation.SITOFP, instruction.type());
        }
        int classes = classes(first, depth);
        if (operation.isSignChange()) {
            Truth sign = operation == FloatOperation.COPYSIGN ? signBit(instruction.operand(1), depth) : Truth.FALSE;
            int magnitude = FloatClass.abs(classes);
            if (operation == FloatOperation.FNEG || sign == Truth.TRUE) {
                return FloatClass.negate(sign == Truth.TRUE ? magnitude : classes);
            }
            return sign == Truth.FALSE ? magnitude : FloatClass.eitherSign(classes);
        }
        DenormalMode.Flush input = denormals(first.type()).input();
        int[] operands = new int[operation.arity()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] =
                    input.widen(instruction.operand(i) == first ? classes : classes(instruction.operand(i), depth));
        }
        boolean square = operands.length > 1 && instruction.operand(1) == first && Definedness.isNeverUndef(first);
        boolean mayRoundDown = constrained != null && constrained.mayRound(Rounding.DOWNWARD);
        int result = ClassTransfer.of(operation, operands, square, mayRoundDown);
        return denormals(instruction.type()).output().widen(result);
    }

    private int ofInteger(Value integer, boolean signed, Type type) {
        boolean nonNegative = !signed
                || (ValueFacts.tracks(integer.type()) && integers.of(integer).isNonNegative());
        boolean fits = significantBits(integer, signed) <= FloatValue.maxExponent(FloatValue.formatOf(type));
        int classes = FloatClass.NORMAL | (fits ? 0 : INFINITY) | FloatClass.POSITIVE_ZERO;
        return nonNegative ? classes & ~(NEGATIVE | NAN) : classes;
    }

    /** The magnitude of an integer is at most 2 to this power. */
    int significantBits(Value integer, boolean signed) {
        int width = integer.type().scalarBits();
        if (!ValueFacts.tracks(integer.type())) {
            return signed ? width - 1 : width;
        }
        IntFacts facts = integers.of(integer);
        return width - (signed ? facts.signBits() : facts.leadingZeros());
    }

    /** Whether an integer converts to this type without rounding. */
    boolean convertsExactly(Value integer, boolean signed, Type type) {
        return significantBits(integer, signed) <= FloatValue.formatOf(type).precision();
    }

    /** Whether a value is a whole number, an infinity or a NaN: what the rounding functions leave alone. */
    boolean isWhole(Value value) {
        ConstrainedCall constrained = ConstrainedCall.of(value);
        FloatOperation operation = constrained != null ? constrained.operation() : FloatOperation.of(value);
        return operation != null
                && (operation.isRounding() || operation == FloatOperation.SITOFP || operation == FloatOperation.UITOFP);
    }
}
