package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.NEGATED;
import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;

/** The floating-point intrinsics. The exponentials, logarithms, sine and cosine are the hardware's approximations. */
final class FloatIntrinsics {
    private static final int ALL_CLASSES = 0x3ff;
    private static final double LN_2 = Math.log(2);

    private final Emitter emit;
    private final Integers ints;
    private final Conditions conditions;
    private final Values values;
    private final Floats floats;

    FloatIntrinsics(Units units, Values values, Floats floats) {
        this.emit = units.emit();
        this.ints = units.ints();
        this.conditions = units.conditions();
        this.values = values;
        this.floats = floats;
    }

    static boolean handles(Instruction call) {
        Precision precision = Precision.of(call.operand(0).type());
        return switch (call.intrinsic()) {
            case FABS, COPYSIGN, SQRT, FMA, FMULADD, CANONICALIZE, IS_FPCLASS, FREXP -> true;
            case MINNUM, MAXNUM, MINIMUMNUM, MAXIMUMNUM, MINIMUM, MAXIMUM -> true;
            case FLOOR, CEIL, TRUNC, RINT, NEARBYINT, ROUNDEVEN, ROUND -> true;
            case LDEXP -> call.operand(1).type().scalarBits() <= Integer.SIZE;
            case EXP2, EXP, EXP10, LOG2, LOG, LOG10, SIN, COS -> precision != Precision.DOUBLE;
            default -> false;
        };
    }

    Words select(Instruction call) {
        Value operand = call.operand(0);
        Precision precision = Precision.of(operand.type());
        return switch (call.intrinsic()) {
            case FABS -> withSign(values.of(operand), ZERO, precision);
            case COPYSIGN ->
                withSign(values.of(operand), values.of(call.operand(1)).top(), precision);
            case SQRT -> floats.squareRoot(call);
            case FMA, FMULADD -> floats.apply(precision.fma, call);
            case CANONICALIZE -> Words.split(quieted(floats.source(operand), precision));
            case IS_FPCLASS -> Words.of(classify(call));
            case MINNUM, MINIMUMNUM -> ignoringNan(precision.minimum, call, precision);
            case MAXNUM, MAXIMUMNUM -> ignoringNan(precision.maximum, call, precision);
            case MINIMUM -> keepingNan(precision.minimum, call, precision);
            case MAXIMUM -> keepingNan(precision.maximum, call, precision);
            default -> floats.narrowed(widened(call, floats.widened(operand), precision), call.type());
        };
    }

    /** The fraction or the exponent that {@code frexp} gives. */
    Words frexpPart(Value operand, boolean exponent) {
        Precision precision = Precision.of(operand.type());
        if (exponent) {
            return Words.of(
                    emit.op(precision.pick(Op.V_FREXP_EXP_I32_F32, Op.V_FREXP_EXP_I32_F64), floats.widened(operand)));
        }
        return floats.narrowed(
                emit.op(precision.pick(Op.V_FREXP_MANT_F32, Op.V_FREXP_MANT_F64), floats.widened(operand)),
                operand.type());
    }

    long classify(Instruction call) {
        long classes = ints.and(values.word(call.operand(1)), word(ALL_CLASSES));
        return emit.op(Precision.of(call.operand(0).type()).classify, floats.source(call.operand(0)), classes);
    }

    private long widened(Instruction call, long source, Precision precision) {
        return switch (call.intrinsic()) {
            case FLOOR -> emit.op(precision.pick(Op.V_FLOOR_F32, Op.V_FLOOR_F64), source);
            case CEIL -> emit.op(precision.pick(Op.V_CEIL_F32, Op.V_CEIL_F64), source);
            case TRUNC -> emit.op(precision.pick(Op.V_TRUNC_F32, Op.V_TRUNC_F64), source);
            case ROUND -> roundAway(source, precision == Precision.HALF ? Precision.SINGLE : precision);
            case LDEXP ->
                emit.op(
                        precision.pick(Op.V_LDEXP_F32, Op.V_LDEXP_F64),
                        source,
                        values.extended(call.operand(1), true).low());
            case EXP2 -> power(source, 1);
            case EXP -> power(source, 1 / LN_2);
            case EXP10 -> power(source, Math.log(10) / LN_2);
            case LOG2 -> logarithm(source);
            case LOG -> times(logarithm(source), LN_2);
            case LOG10 -> times(logarithm(source), LN_2 / Math.log(10));
            case SIN -> emit.op(Op.V_SIN_F32, times(source, 0.5 / Math.PI));
            case COS -> emit.op(Op.V_COS_F32, times(source, 0.5 / Math.PI));
            default -> emit.op(precision.pick(Op.V_RNDNE_F32, Op.V_RNDNE_F64), source);
        };
    }

    private Words withSign(Words magnitude, long signed, Precision precision) {
        long rest = word(~precision.signBit());
        if (signed != ZERO && (emit.isVector(magnitude) || emit.isVector(signed))) {
            return magnitude.withTop(emit.op(Op.V_BFI_B32, rest, magnitude.top(), signed));
        }
        return magnitude.withTop(ints.or(ints.and(magnitude.top(), rest), ints.and(signed, word(precision.signBit()))));
    }

    private long quieted(long source, Precision precision) {
        return emit.op(precision.maximum, source, source);
    }

    /** The instructions ignore a NaN only if it is quiet, as the results of arithmetic are. */
    private Words ignoringNan(Op op, Instruction call, Precision precision) {
        long[] sources = new long[2];
        for (int i = 0; i < sources.length; i++) {
            Value operand = call.operand(i);
            boolean quiet = call.has(Flags.NNAN)
                    || (operand instanceof Instruction computed
                            && computed.opcode().isBinary());
            sources[i] = quiet ? floats.source(operand) : quieted(floats.source(operand), precision);
        }
        return Words.split(emit.op(op, sources));
    }

    private Words keepingNan(Op op, Instruction call, Precision precision) {
        long unordered = conditions.vectorCompare(
                precision.compare, Relation.UNORDERED, floats.source(call.operand(0)), floats.source(call.operand(1)));
        return conditions.select(unordered, floats.apply(precision.add, call), floats.apply(op, call));
    }

    private long roundAway(long source, Precision precision) {
        long whole = emit.op(precision.pick(Op.V_TRUNC_F32, Op.V_TRUNC_F64), source);
        long fraction = floats.absolute(emit.op(precision.add, source, whole ^ NEGATED), precision);
        long away = conditions.vectorCompare(
                precision.compare, Relation.GREATER | Relation.EQUAL, fraction, precision.constant(0.5));
        Words zero = Words.split(whole).map(half -> ZERO);
        Words step = zero.withTop(conditions.select(away, precision.constant(1), ZERO));
        return emit.op(
                precision.add,
                whole,
                floats.source(withSign(step, Words.split(whole).top(), precision), precision));
    }

    private long times(long source, double factor) {
        return emit.op(Op.V_MUL_F32, Precision.SINGLE.constant(factor), source);
    }

    /**
     * {@code 2^(source * factor)}. The whole part of the exponent goes to {@code v_ldexp}, which unlike {@code v_exp}
     * gives subnormals, and the product is taken in two parts so that the fraction keeps its digits.
     */
    private long power(long source, double factor) {
        Precision single = Precision.SINGLE;
        long bound = single.constant(256);
        long tooLarge =
                conditions.vectorCompare(Op.V_CMP_F32, Relation.GREATER, floats.absolute(source, single), bound);
        long whole = emit.op(Op.V_RNDNE_F32, times(source, factor));
        long fraction = emit.op(Op.V_FMA_F32, source, single.constant(factor), whole ^ NEGATED);
        if (factor != 1) {
            fraction = emit.op(Op.V_FMA_F32, source, single.constant(factor - (float) factor), fraction);
        }
        long scaled = emit.op(Op.V_EXP_F32, conditions.select(tooLarge, ZERO, fraction));
        return emit.op(Op.V_LDEXP_F32, scaled, emit.op(Op.V_CVT_I32_F32, whole));
    }

    /** {@code v_log} takes a subnormal for zero, so one is scaled up first. */
    private long logarithm(long source) {
        Precision single = Precision.SINGLE;
        long tiny = conditions.vectorCompare(Op.V_CMP_F32, Relation.LESS, source, single.constant(Float.MIN_NORMAL));
        long scaled = emit.op(Op.V_LDEXP_F32, source, conditions.select(tiny, word(Float.SIZE), ZERO));
        return emit.op(
                Op.V_SUB_F32,
                emit.op(Op.V_LOG_F32, scaled),
                conditions.select(tiny, single.constant(Float.SIZE), ZERO));
    }
}
