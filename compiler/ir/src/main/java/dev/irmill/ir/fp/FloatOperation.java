package dev.irmill.ir.fp;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a floating-point instruction or call computes, however it is spelled: as an instruction, an intrinsic, a
 * constrained intrinsic or a function of C's math library.
 */
public enum FloatOperation {
    // These change only the sign bit: they raise nothing, flush nothing and keep a NaN's payload.
    FNEG(1),
    FABS(1),
    COPYSIGN(2),

    // Correctly rounded, with operands and result of one format.
    FADD(2),
    FSUB(2),
    FMUL(2),
    FDIV(2),
    FREM(2),
    FMA(3),
    FMULADD(3),
    FDIM(2),
    SQRT(1),
    CANONICALIZE(1),
    FLOOR(1),
    CEIL(1),
    TRUNC(1),
    ROUND(1),
    ROUNDEVEN(1),
    RINT(1),
    NEARBYINT(1),
    MINNUM(2),
    MAXNUM(2),
    MINIMUM(2),
    MAXIMUM(2),
    MINIMUMNUM(2),
    MAXIMUMNUM(2),

    // The elementary functions, which libraries only approximate.
    SIN(1),
    COS(1),
    TAN(1),
    ASIN(1),
    ACOS(1),
    ATAN(1),
    ATAN2(2),
    SINH(1),
    COSH(1),
    TANH(1),
    EXP(1),
    EXP2(1),
    EXP10(1),
    LOG(1),
    LOG2(1),
    LOG10(1),
    LOG1P(1),
    CBRT(1),
    POW(2),

    // The second operand is an integer.
    POWI(2),
    LDEXP(2),

    // The result's type is not the operand's.
    FPEXT(1),
    FPTRUNC(1),
    SITOFP(1),
    UITOFP(1),
    FPTOSI(1),
    FPTOUI(1),
    FPTOSI_SAT(1),
    FPTOUI_SAT(1),
    LRINT(1),
    LROUND(1),
    ILOGB(1),
    FCMP(2),
    FCMPS(2);

    private static final Map<String, FloatOperation> BY_NAME = new HashMap<>();
    private static final Map<Opcode, FloatOperation> BY_OPCODE = new EnumMap<>(Opcode.class);
    private static final Map<Intrinsic, FloatOperation> BY_INTRINSIC = new EnumMap<>(Intrinsic.class);
    private static final Map<FloatOperation, Intrinsic> INTRINSICS = new EnumMap<>(FloatOperation.class);

    static {
        for (FloatOperation operation : values()) {
            BY_NAME.put(operation.keyword, operation);
        }
        BY_NAME.put("llrint", LRINT);
        BY_NAME.put("llround", LROUND);
        for (Intrinsic intrinsic : Intrinsic.values()) {
            FloatOperation operation = named(intrinsic.name().toLowerCase(Locale.ROOT));
            if (operation != null) {
                BY_INTRINSIC.put(intrinsic, operation);
                INTRINSICS.putIfAbsent(operation, intrinsic);
            }
        }
        for (Opcode opcode : Opcode.values()) {
            FloatOperation operation = named(opcode.keyword());
            if (operation != null && opcode != Opcode.TRUNC) {
                BY_OPCODE.put(opcode, operation);
            }
        }
    }

    private final int arity;
    private final String keyword = name().toLowerCase(Locale.ROOT);

    FloatOperation(int arity) {
        this.arity = arity;
    }

    /** The operation with this name in an intrinsic's spelling, such as {@code fadd} or {@code minnum}. */
    public static @Nullable FloatOperation named(String name) {
        return BY_NAME.get(name);
    }

    /**
     * What a value computes in the default floating-point environment. Null for a constrained call, for which there is
     * {@link ConstrainedCall}, for other calls that may run in another environment, and for all that is no
     * floating-point operation. A library call may set {@code errno} as well.
     */
    public static @Nullable FloatOperation of(Value value) {
        if (!(value instanceof Instruction instruction)) {
            return null;
        }
        if (instruction.opcode() != Opcode.CALL) {
            return BY_OPCODE.get(instruction.opcode());
        }
        Intrinsic intrinsic = instruction.intrinsic();
        FloatOperation operation =
                intrinsic == Intrinsic.NONE ? MathLibrary.operationOf(instruction) : BY_INTRINSIC.get(intrinsic);
        if (operation == null || instruction.has(Flags.MUST_TAIL)) {
            return null;
        }
        return operation.isSignChange() || !instruction.callHas(Attr.STRICTFP) ? operation : null;
    }

    /** The intrinsic that computes this, if there is one. */
    public @Nullable Intrinsic intrinsic() {
        return INTRINSICS.get(this);
    }

    public String keyword() {
        return keyword;
    }

    public int arity() {
        return arity;
    }

    public boolean isSignChange() {
        return between(FNEG, COPYSIGN);
    }

    /** Whether it rounds to a whole number of the same format. */
    public boolean isRounding() {
        return between(FLOOR, NEARBYINT);
    }

    public boolean isExtremum() {
        return between(MINNUM, MAXIMUMNUM);
    }

    public boolean isMaximum() {
        return this == MAXNUM || this == MAXIMUM || this == MAXIMUMNUM;
    }

    public boolean isElementary() {
        return between(SIN, POWI);
    }

    /** Whether {@link #apply} computes it: it is correctly rounded, and has one format throughout. */
    public boolean isBasic() {
        return between(FNEG, MAXIMUMNUM);
    }

    private boolean between(FloatOperation first, FloatOperation last) {
        return ordinal() >= first.ordinal() && ordinal() <= last.ordinal();
    }

    /** Evaluates a basic operation. {@code fmuladd} is fused. */
    public FloatValue apply(FloatUnit unit, FloatValue... operands) {
        FloatValue first = operands[0];
        FloatValue last = operands[arity - 1];
        return switch (this) {
            case FNEG -> first.negate();
            case FABS -> first.withSign(false);
            case COPYSIGN -> first.withSign(last.isNegative());
            case FADD -> unit.add(first, last);
            case FSUB -> unit.subtract(first, last);
            case FMUL -> unit.multiply(first, last);
            case FDIV -> unit.divide(first, last);
            case FREM -> unit.remainder(first, last);
            case FMA, FMULADD -> unit.fusedMultiplyAdd(first, operands[1], last);
            case FDIM ->
                (first.compareWith(last) & (Predicate.LESS | Predicate.EQUAL)) != 0
                        ? FloatValue.zero(first.format(), false)
                        : unit.subtract(first, last);
            case SQRT -> unit.squareRoot(first);
            case CANONICALIZE -> unit.canonicalize(first);
            case FLOOR -> unit.roundToIntegral(first, Rounding.DOWNWARD);
            case CEIL -> unit.roundToIntegral(first, Rounding.UPWARD);
            case TRUNC -> unit.roundToIntegral(first, Rounding.TOWARD_ZERO);
            case ROUND -> unit.roundToIntegral(first, Rounding.NEAREST_AWAY);
            case ROUNDEVEN -> unit.roundToIntegral(first, Rounding.NEAREST_EVEN);
            case RINT -> unit.roundToIntegralExact(first);
            case NEARBYINT -> unit.roundToIntegral(first, unit.rounding());
            case MINIMUM, MAXIMUM -> unit.extremum(first, last, isMaximum(), 0);
            case MINNUM, MAXNUM, MINIMUMNUM, MAXIMUMNUM -> unit.extremum(first, last, isMaximum(), FloatClass.NAN);
            default -> throw new IllegalStateException(this + " is no basic operation");
        };
    }

    /**
     * Evaluates a basic operation, rounding to nearest, for those who do not ask about exceptions. The host does the
     * arithmetic of float and double: a double holds more than twice a float's digits, so rounding twice is harmless.
     */
    public FloatValue applyQuietly(FloatValue... operands) {
        FloatFormat format = operands[0].format();
        if (format == FloatFormat.DOUBLE || format == FloatFormat.FLOAT) {
            double first = operands[0].toDouble();
            double last = operands[arity - 1].toDouble();
            double result = switch (this) {
                case FADD -> first + last;
                case FSUB -> first - last;
                case FMUL -> first * last;
                case FDIV -> first / last;
                case SQRT -> Math.sqrt(first);
                default -> Double.NaN;
            };
            if (!Double.isNaN(result)) {
                return FloatValue.of(format, result);
            }
        }
        return apply(new FloatUnit(Rounding.NEAREST_EVEN), operands);
    }
}
