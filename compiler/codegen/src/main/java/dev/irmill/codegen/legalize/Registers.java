package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves lanes into and out of vector registers, and from registers of one width to those of another: by the target's
 * instructions if it has them, else through the stack.
 */
final class Registers {
    /** Up to this width, integers are inserted one after another. */
    private static final int NARROWEST_BITS = 128;

    private final Emitter emit;

    Registers(Emitter emit) {
        this.emit = emit;
    }

    /** Inserts an instruction if the target takes it; else null. */
    @Nullable
    Value tryInsert(Instruction candidate) {
        return emit.target.selects(candidate) ? emit.builder.insert(candidate) : null;
    }

    static int length(Type type) {
        return type.isVector() ? (int) type.elementCount() : 1;
    }

    /** Whether this is a vector of {@code i1}. */
    static boolean isMask(Type type) {
        return type.isVector() && type.scalar().isInt(1);
    }

    /** The lanes from {@code start} up to {@code end}. */
    List<Value> unpack(Value register, int start, int end) {
        Type type = register.type();
        List<Value> lanes = new ArrayList<>();
        if (isMask(type)) {
            Value bits = bitsOfMask(register);
            for (int lane = start; lane < end; lane++) {
                lanes.add(emit.unsigned(emit.lshr(bits, lane), type.scalar()));
            }
            return lanes;
        }
        Value slot = null;
        for (int lane = start; lane < end; lane++) {
            Value value = register instanceof Constant constant
                    ? constant.element(lane)
                    : tryInsert(Instructions.extractElement(
                            register, emit.types.i64().constant(lane)));
            if (value == null && slot == null) {
                slot = emit.scratch(type);
                emit.store(register, slot);
            }
            lanes.add(
                    value != null
                            ? value
                            : emit.load(type.scalar(), address(Objects.requireNonNull(slot), type, lane)));
        }
        return lanes;
    }

    Value pack(Type type, List<Value> lanes) {
        if (lanes.stream().allMatch(Registers::isNumber)) {
            return Constants.aggregate(
                    type, lanes.stream().map(Constant.class::cast).toList());
        }
        if (isMask(type)) {
            return packMask(type, lanes);
        }
        Value first = lanes.get(0);
        if (lanes.stream().allMatch(lane -> lane == first)) {
            Value inserted = emit.builder.insertElement(type.poison(), first, 0);
            return VectorIntrinsics.shuffle(emit, inserted, type.poison(), lanes.size(), lane -> 0);
        }
        int half = lanes.size() / 2;
        Type halfType = emit.types.vector(type.scalar(), half);
        boolean inHalves =
                emit.layout.sizeInBits(type) > NARROWEST_BITS || type.scalar().isFloat();
        if (inHalves && emit.isLegal(halfType)) {
            return join(pack(halfType, lanes.subList(0, half)), pack(halfType, lanes.subList(half, lanes.size())));
        }
        // The numbers come in one load.
        List<Value> numbers = new ArrayList<>(lanes);
        numbers.replaceAll(lane -> isNumber(lane) ? lane : type.scalar().poison());
        Value packed = pack(type, numbers);
        for (int lane = 0; lane < lanes.size(); lane++) {
            packed = isNumber(lanes.get(lane)) ? packed : emit.builder.insertElement(packed, lanes.get(lane), lane);
        }
        return packed;
    }

    private Value packMask(Type type, List<Value> lanes) {
        Type word = emit.types.integer(Math.max(Byte.SIZE, lanes.size()));
        if (lanes.stream().allMatch(lane -> lane == lanes.get(0))) {
            return maskOfBits(emit.signed(lanes.get(0), word), type);
        }
        Value bits = word.zero();
        for (int lane = 0; lane < lanes.size(); lane++) {
            bits = emit.or(bits, emit.shl(emit.unsigned(lanes.get(lane), word), lane));
        }
        return maskOfBits(bits, type);
    }

    static boolean isNumber(Value lane) {
        return lane instanceof ConstantInt
                || lane instanceof ConstantFloat
                || (lane instanceof Constant constant && (constant.isUndefOrPoison() || constant.isZero()));
    }

    private Value address(Value slot, Type vector, int lane) {
        return emit.builder.offset(slot, lane * emit.layout.storeSize(vector.scalar()), 0);
    }

    /** A mask register as an integer of at least eight bits. Those above its lanes may be anything. */
    Value bitsOfMask(Value mask) {
        int length = Math.max(Byte.SIZE, length(mask.type()));
        if (mask instanceof Constant constant) {
            long bits = 0;
            for (int lane = 0; lane < length(mask.type()); lane++) {
                bits |= constant.element(lane) instanceof ConstantInt bit ? bit.unsigned() << lane : 0;
            }
            return emit.types.integer(length).constant(bits);
        }
        Value whole = length == length(mask.type()) ? mask : VectorIntrinsics.slice(emit, mask, 0, length);
        return emit.reinterpret(whole, emit.types.integer(length));
    }

    /** The mask register with the low bits of an integer. */
    Value maskOfBits(Value bits, Type mask) {
        int length = Math.max(Byte.SIZE, length(mask));
        Value whole = emit.reinterpret(emit.resize(bits, length, false), emit.types.vector(mask.scalar(), length));
        return length == length(mask) ? whole : VectorIntrinsics.slice(emit, whole, 0, length(mask));
    }

    /** The same lanes in registers with this many each. */
    Value[] regroup(Value[] parts, int length) {
        int own = length(parts[0].type());
        if (own == length) {
            return parts;
        }
        Value[] result = new Value[own > length ? parts.length * own / length : parts.length / 2];
        if (own > length) {
            Arrays.setAll(result, i -> slice(parts[i * length / own], i * length % own, length));
            return result;
        }
        Arrays.setAll(result, i -> join(parts[2 * i], parts[2 * i + 1]));
        return regroup(result, length);
    }

    private Value slice(Value register, int start, int length) {
        if (isMask(register.type()) && start > 0) {
            Type type = emit.types.vector(register.type().scalar(), length);
            return maskOfBits(emit.lshr(bitsOfMask(register), start), type);
        }
        return VectorIntrinsics.slice(emit, register, start, length);
    }

    private Value join(Value low, Value high) {
        int length = length(low.type());
        if (!isMask(low.type())) {
            return VectorIntrinsics.shuffle(emit, low, high, 2 * length, lane -> lane);
        }
        Type word = emit.types.integer(Math.max(Byte.SIZE, 2 * length));
        Value lower = emit.and(emit.unsigned(bitsOfMask(low), word), Emitter.lowBits(word, length));
        Value upper = emit.shl(emit.unsigned(bitsOfMask(high), word), length);
        return maskOfBits(emit.or(lower, upper), emit.types.vector(low.type().scalar(), 2 * length));
    }
}
