package dev.irmill.codegen.legalize;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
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
            case MASKED_LOAD, MASKED_GATHER, MASKED_EXPANDLOAD -> maskedAccess(emit, call, 0, call.operand(2));
            case MASKED_STORE, MASKED_SCATTER, MASKED_COMPRESSSTORE -> maskedAccess(emit, call, 1, first);
            default -> isSelectedOnRegisters(emit, call) ? null : expandElementwise(emit, call);
        };
    }

    private static int index(Instruction call, int operand) {
        return (int) ((ConstantInt) call.operand(operand)).unsigned();
    }

    private static boolean isSelectedOnRegisters(Emitter emit, Instruction call) {
        Type register = call.type().isVector() ? emit.registerFor(call.type()) : null;
        if (register == null) {
            return false;
        }
        Value[] arguments = new Value[call.argumentCount()];
        for (int i = 0; i < arguments.length; i++) {
            Type type = call.operand(i).type();
            if (type.isVector() && type != call.type()) {
                return false;
            }
            arguments[i] = type.isVector() ? register.poison() : call.operand(i);
        }
        return emit.target.selects(emit.intrinsicCall(call.intrinsic(), register, arguments));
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
            default -> unroll(emit, call);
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
    private static Value laneOf(Emitter emit, Value value, int lane) {
        if (!value.type().isVector()) {
            return value;
        }
        Constant known = value instanceof Constant constant ? constant.element(lane) : null;
        return known != null ? known : emit.builder.extractElement(value, lane);
    }

    /** Goes from the first lane to the last, which is the order that floating point needs. */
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
        Value result = ordered ? call.operand(0) : laneOf(emit, vector, 0);
        for (int lane = ordered ? 0 : 1; lane < length; lane++) {
            result = combine(emit, intrinsic, result, laneOf(emit, vector, lane));
        }
        return result;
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

    /**
     * A lane that is masked off goes to a stack slot instead, which needs no branch.
     *
     * @param pointerIndex 0 for a load and 1 for a store; the mask follows the pointer
     * @param data what is stored, or what a load gives for the lanes that are masked off
     */
    private static Value maskedAccess(Emitter emit, Instruction call, int pointerIndex, Value data) {
        Intrinsic intrinsic = call.intrinsic();
        boolean packs = intrinsic == Intrinsic.MASKED_EXPANDLOAD || intrinsic == Intrinsic.MASKED_COMPRESSSTORE;
        Type laneType = data.type().scalar();
        long laneBits = emit.layout.sizeInBits(laneType);
        Value pointer = call.operand(pointerIndex);
        boolean scattered = pointer.type().isVector();
        if (!scattered && laneBits % Byte.SIZE != 0) {
            throw emit.refuse("the intrinsic " + call.callee());
        }
        long stride = laneBits / Byte.SIZE;
        long given =
                Math.max(1, call.callSite().attributes().parameter(pointerIndex).number(Attr.ALIGN));
        long alignment = Math.min(emit.layout.abiAlignment(laneType), DataLayout.alignmentAt(given, stride));
        Value spare = emit.cast(
                Opcode.ADDRSPACECAST, emit.scratch(laneType), pointer.type().scalar());
        Value result = data;
        for (int lane = 0; lane < data.type().elementCount(); lane++) {
            Value enabled = laneOf(emit, call.operand(pointerIndex + 1), lane);
            Value address = emit.select(enabled, laneOf(emit, pointer, lane), spare);
            Value own = laneOf(emit, data, lane);
            if (pointerIndex == 0) {
                Value loaded = emit.builder.load(laneType, address, alignment);
                result = emit.builder.insertElement(result, emit.select(enabled, loaded, own), lane);
            } else {
                emit.builder.store(own, address, alignment);
            }
            if (!scattered) {
                Value next = emit.builder.offset(pointer, stride, 0);
                pointer = packs ? emit.select(enabled, next, pointer) : next;
            }
        }
        return result;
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
        return emit.builder.insert(Instructions.shuffle(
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
