package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Expands the intrinsics on vectors: to operations on whole vectors where that is as short, else lane by lane. */
final class VectorIntrinsics {
    private VectorIntrinsics() {}

    static boolean involvesVectors(Instruction call) {
        return call.type().isVector() || call.operand(0).type().isVector() || isOrderedReduction(call.intrinsic());
    }

    private static boolean isOrderedReduction(Intrinsic intrinsic) {
        return intrinsic == Intrinsic.VECTOR_REDUCE_FADD || intrinsic == Intrinsic.VECTOR_REDUCE_FMUL;
    }

    /** Null if the call can stay until its vectors are split into registers. */
    static @Nullable Value expand(Emitter emit, Instruction call) {
        for (int i = 0; i <= call.argumentCount(); i++) {
            Type type = i < call.argumentCount() ? call.operand(i).type() : call.type();
            if (type.isVector() && type.isScalable()) {
                throw emit.refuse("the scalable type " + type);
            }
        }
        Intrinsic intrinsic = call.intrinsic();
        Value first = call.operand(0);
        int length = (int) call.type().elementCount();
        if (intrinsic.has(IntrinsicTrait.REDUCES)) {
            return reduce(emit, call);
        }
        return switch (intrinsic) {
            case VECTOR_REVERSE -> shuffle(emit, first, first, length, lane -> length - 1 - lane);
            case VECTOR_EXTRACT -> slice(emit, first, index(call, 1), length);
            case VECTOR_INSERT -> overwrite(emit, first, call.operand(1), index(call, 2));
            default -> {
                if (MaskedAccess.isOne(intrinsic)) {
                    yield new MaskedAccess(emit, call).expand();
                }
                boolean selected = call.type().isVector() && LaneWise.widestSelected(emit, call) > 0;
                yield selected ? null : expandElementwise(emit, call);
            }
        };
    }

    private static int index(Instruction call, int operand) {
        return (int) ((ConstantInt) call.operand(operand)).unsigned();
    }

    private static Value expandElementwise(Emitter emit, Instruction call) {
        Value first = call.operand(0);
        return switch (call.intrinsic()) {
            case FMULADD -> FloatIntrinsics.multiplyAdd(emit, call);
            case FABS ->
                FloatIntrinsics.withSign(emit, first, emit.bitsType(call.type()).zero());
            case COPYSIGN -> FloatIntrinsics.withSign(emit, first, emit.bits(call.operand(1)));
            case ABS, SMAX, SMIN, UMAX, UMIN, UADD_SAT, USUB_SAT, SADD_SAT, SSUB_SAT ->
                Objects.requireNonNull(IntegerIntrinsics.expand(emit, call));
            default -> {
                Value whole =
                        emit.hasRegistersFor(first.type()) && !emit.isStrict() ? onWholeVectors(emit, call) : null;
                yield whole != null ? whole : unroll(emit, call);
            }
        };
    }

    /** By a formula that pays only if its steps are done on registers. */
    private static @Nullable Value onWholeVectors(Emitter emit, Instruction call) {
        Value first = call.operand(0);
        return switch (call.intrinsic()) {
            case BSWAP -> {
                int size = first.type().scalarBits() / Byte.SIZE;
                int count = Registers.length(first.type()) * size;
                Value bytes = emit.reinterpret(first, emit.types.vector(emit.types.i8(), count));
                Value swapped = shuffle(emit, bytes, bytes.type().poison(), count, lane -> lane ^ (size - 1));
                yield emit.reinterpret(swapped, first.type());
            }
            case FSHL,
                    FSHR,
                    CTPOP,
                    CTLZ,
                    CTTZ,
                    BITREVERSE,
                    SCMP,
                    UCMP,
                    UADD_WITH_OVERFLOW,
                    SADD_WITH_OVERFLOW,
                    USUB_WITH_OVERFLOW,
                    SSUB_WITH_OVERFLOW -> IntegerIntrinsics.expand(emit, call);
            case MINNUM, MAXNUM, MINIMUM, MAXIMUM, MINIMUMNUM, MAXIMUMNUM -> FloatIntrinsics.extremum(emit, call);
            default -> null;
        };
    }

    private static Value unroll(Emitter emit, Instruction call) {
        Type type = call.type();
        boolean paired = type.isAggregate();
        Value first = (paired ? type.elementAt(0) : type).poison();
        Value second = (paired ? type.elementAt(1) : type).poison();
        if (!first.type().isVector()) {
            throw emit.refuse("the intrinsic " + call.callee());
        }
        Type laneType =
                paired ? emit.types.struct(first.type().scalar(), second.type().scalar()) : type.scalar();
        for (int lane = 0; lane < first.type().elementCount(); lane++) {
            Value[] arguments = new Value[call.argumentCount()];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = laneOf(emit, call.operand(i), lane);
            }
            Value result = emit.builder.emit(emit.intrinsicCall(call.intrinsic(), laneType, arguments));
            if (paired) {
                second = emit.builder.insertElement(second, emit.builder.extractValue(result, 1), lane);
            }
            first = emit.builder.insertElement(first, paired ? emit.builder.extractValue(result, 0) : result, lane);
        }
        return paired ? emit.pair(type, first, second) : first;
    }

    /** A scalar operand serves all lanes. */
    static Value laneOf(Emitter emit, Value value, int lane) {
        if (!value.type().isVector()) {
            return value;
        }
        Constant known = value instanceof Constant constant ? constant.element(lane) : null;
        return known != null ? known : emit.builder.extractElement(value, lane);
    }

    /** Folds halves onto each other while it may, and then goes from the first lane to the last, as floating point needs. */
    private static Value reduce(Emitter emit, Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        boolean ordered = isOrderedReduction(intrinsic);
        Value vector = call.operand(ordered ? 1 : 0);
        int length = (int) vector.type().elementCount();
        boolean any = intrinsic == Intrinsic.VECTOR_REDUCE_OR;
        if (call.type().isInt(1) && (any || intrinsic == Intrinsic.VECTOR_REDUCE_AND)) {
            Value bits = emit.reinterpret(vector, emit.types.integer(length));
            return any ? emit.compare(Predicate.NE, bits, 0) : emit.compare(Predicate.EQ, bits, -1);
        }
        while ((!ordered || call.has(Flags.REASSOC)) && length % 2 == 0 && hasRegistersForHalf(emit, vector.type())) {
            length /= 2;
            vector = combine(emit, intrinsic, slice(emit, vector, 0, length), slice(emit, vector, length, length));
        }
        Value result = ordered ? call.operand(0) : laneOf(emit, vector, 0);
        for (int lane = ordered ? 0 : 1; lane < length; lane++) {
            result = combine(emit, intrinsic, result, laneOf(emit, vector, lane));
        }
        return result;
    }

    private static boolean hasRegistersForHalf(Emitter emit, Type vector) {
        return emit.hasRegistersFor(emit.types.vector(vector.scalar(), Registers.length(vector) / 2));
    }

    private static Value combine(Emitter emit, Intrinsic reduction, Value left, Value right) {
        return switch (reduction) {
            case VECTOR_REDUCE_ADD -> emit.add(left, right);
            case VECTOR_REDUCE_MUL -> emit.mul(left, right);
            case VECTOR_REDUCE_AND -> emit.and(left, right);
            case VECTOR_REDUCE_OR -> emit.or(left, right);
            case VECTOR_REDUCE_XOR -> emit.xor(left, right);
            case VECTOR_REDUCE_SMAX -> emit.intrinsic(Intrinsic.SMAX, left, right);
            case VECTOR_REDUCE_SMIN -> emit.intrinsic(Intrinsic.SMIN, left, right);
            case VECTOR_REDUCE_UMAX -> emit.intrinsic(Intrinsic.UMAX, left, right);
            case VECTOR_REDUCE_UMIN -> emit.intrinsic(Intrinsic.UMIN, left, right);
            case VECTOR_REDUCE_FADD -> emit.builder.binary(Opcode.FADD, left, right);
            case VECTOR_REDUCE_FMUL -> emit.builder.binary(Opcode.FMUL, left, right);
            case VECTOR_REDUCE_FMAX -> emit.intrinsic(Intrinsic.MAXNUM, left, right);
            case VECTOR_REDUCE_FMIN -> emit.intrinsic(Intrinsic.MINNUM, left, right);
            case VECTOR_REDUCE_FMAXIMUM -> emit.intrinsic(Intrinsic.MAXIMUM, left, right);
            default -> emit.intrinsic(Intrinsic.MINIMUM, left, right);
        };
    }

    /** The lanes from {@code start} on. Those past the vector's end are poison. */
    static Value slice(Emitter emit, Value vector, int start, int length) {
        long available = vector.type().elementCount();
        return shuffle(
                emit, vector, vector.type().poison(), length, lane -> start + lane < available ? start + lane : -1);
    }

    /** The vector with a shorter one in place of its lanes from {@code start} on. */
    static Value overwrite(Emitter emit, Value vector, Value part, int start) {
        int length = (int) vector.type().elementCount();
        long end = start + part.type().elementCount();
        Value widened = slice(emit, part, 0, length);
        return shuffle(
                emit, vector, widened, length, lane -> lane >= start && lane < end ? length + lane - start : lane);
    }

    static Value shuffle(Emitter emit, Value first, Value second, int length, IntUnaryOperator source) {
        return emit.builder.emit(Instructions.shuffle(
                first, second, mask(emit, IntStream.range(0, length).map(source).toArray())));
    }

    /** A shuffle's mask. A negative source is poison. */
    static Constant mask(Emitter emit, int[] sources) {
        IntType i32 = emit.types.i32();
        List<Constant> lanes = new ArrayList<>();
        for (int source : sources) {
            lanes.add(source < 0 ? i32.poison() : i32.constant(source));
        }
        return Constants.aggregate(emit.types.vector(i32, sources.length), lanes);
    }
}
