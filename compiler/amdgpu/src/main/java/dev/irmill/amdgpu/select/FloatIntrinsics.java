package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.NEGATED;
import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;

/** The floating-point intrinsics. */
final class FloatIntrinsics {
    private static final int ALL_CLASSES = 0x3ff;
    private static final double LN_2 = Math.log(2);

    private final Emitter emit;
    private final Integers ints;
    private final Conditions conditions;
    private final Values values;
    private final Floats floats;
    private final Elementary elementary;

    FloatIntrinsics(Units units, Values values, Floats floats) {
        this.emit = units.emit();
        this.ints = units.ints();
        this.conditions = units.conditions();
        this.values = values;
        this.floats = floats;
        this.elementary = new Elementary(units, floats);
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
            case CANONICALIZE -> canonical(floats.source(operand), precision);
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
        boolean estimate = call.has(Flags.AFN);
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
            case EXP2 -> elementary.power(source, 1);
            case EXP -> elementary.power(source, 1 / LN_2);
            case EXP10 -> elementary.power(source, Math.log(10) / LN_2);
            case LOG2 -> elementary.logarithm(source, 1, estimate);
            case LOG -> elementary.logarithm(source, LN_2, estimate);
            case LOG10 -> elementary.logarithm(source, LN_2 / Math.log(10), estimate);
            case SIN -> estimate ? elementary.estimate(Op.V_SIN_F32, source) : sine(call, false);
            case COS -> estimate ? elementary.estimate(Op.V_COS_F32, source) : sine(call, true);
            default -> emit.op(precision.pick(Op.V_RNDNE_F32, Op.V_RNDNE_F64), source);
        };
    }

    private long sine(Instruction call, boolean cosine) {
        return elementary.sine(floats.inVgprs(call.operand(0)), cosine);
    }

    private Words withSign(Words magnitude, long signed, Precision precision) {
        long rest = word(~precision.signBit());
        if (signed != ZERO && (emit.isVector(magnitude) || emit.isVector(signed))) {
            return magnitude.withTop(emit.op(Op.V_BFI_B32, rest, magnitude.top(), signed));
        }
        return magnitude.withTop(ints.or(ints.and(magnitude.top(), rest), ints.and(signed, word(precision.signBit()))));
    }

    /** Before RDNA4, outside IEEE mode no instruction quiets a NaN, so the bit is set by hand. */
    private Words canonical(long source, Precision precision) {
        Words flushed = Words.split(quieted(source, precision));
        if (emit.mode().ieee() || emit.generation() == Generation.RDNA4) {
            return flushed;
        }
        long nan = conditions.vectorCompare(precision.compare, Relation.UNORDERED, source, source);
        return flushed.withTop(ints.or(flushed.top(), conditions.select(nan, word(precision.quietBit()), ZERO)));
    }

    private long quieted(long source, Precision precision) {
        return emit.op(precision.maximum, source, source);
    }

    /** In IEEE mode the instructions ignore a NaN only if it is quiet, as the results of arithmetic are. */
    private Words ignoringNan(Op op, Instruction call, Precision precision) {
        long[] sources = new long[2];
        for (int i = 0; i < sources.length; i++) {
            Value operand = call.operand(i);
            boolean quiet = call.has(Flags.NNAN)
                    || !emit.mode().ieee()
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
}
