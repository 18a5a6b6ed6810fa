package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves lanes into and out of vector registers: by the target's instructions if it has them, else through the stack.
 */
final class Registers {
    private final Emitter emit;

    Registers(Emitter emit) {
        this.emit = emit;
    }

    /** Inserts an instruction if the target takes it; else null. */
    @Nullable
    Value tryInsert(Instruction candidate) {
        return emit.target.selects(candidate) ? emit.builder.insert(candidate) : null;
    }

    boolean has(Opcode binary, Type register) {
        return emit.target.selects(Instructions.binary(binary, register.poison(), register.poison(), 0));
    }

    /** The lanes from {@code start} up to {@code end}. */
    List<Value> unpack(Value register, int start, int end) {
        Type type = register.type();
        List<Value> lanes = new ArrayList<>();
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
        Instruction splat = Instructions.shuffle(
                type.poison(), type.poison(), type.withScalar(emit.types.i32()).zero());
        boolean uniform = lanes.stream().allMatch(lane -> lane == lanes.get(0)) && emit.target.selects(splat);
        if (uniform && type.scalarBits() < Integer.SIZE && type.scalar().isInt()) {
            // One multiplication fills a word, which is cheaper to insert and to spread than a narrow lane.
            IntType word = emit.types.i32();
            int words = lanes.size() * type.scalarBits() / Integer.SIZE;
            long ones = word.mask() / ((IntType) type.scalar()).mask();
            Value filled = emit.mul(emit.unsigned(lanes.get(0), word), word.constant(ones));
            Value spread = pack(emit.types.vector(word, words), Collections.nCopies(words, filled));
            return emit.cast(Opcode.BITCAST, spread, type);
        }
        Value packed = insertAll(type, uniform ? lanes.subList(0, 1) : lanes);
        if (packed == null) {
            Value slot = emit.scratch(type);
            for (int lane = 0; lane < lanes.size(); lane++) {
                emit.store(lanes.get(lane), address(slot, type, lane));
            }
            return emit.load(type, slot);
        }
        splat.setOperand(0, packed);
        return uniform ? emit.builder.insert(splat) : packed;
    }

    private @Nullable Value insertAll(Type type, List<Value> lanes) {
        Value packed = type.poison();
        for (int lane = 0; lane < lanes.size() && packed != null; lane++) {
            if (!(lanes.get(lane) instanceof Poison)) {
                packed = tryInsert(Instructions.insertElement(
                        packed, lanes.get(lane), emit.types.i64().constant(lane)));
            }
        }
        return packed;
    }

    private static boolean isNumber(Value lane) {
        return lane instanceof ConstantInt
                || lane instanceof ConstantFloat
                || lane instanceof Undef
                || lane instanceof Poison;
    }

    private Value address(Value slot, Type vector, int lane) {
        return emit.builder.offset(slot, lane * emit.layout.storeSize(vector.scalar()), 0);
    }

    /**
     * Compares two registers, to all ones or zeros in each lane. Tries the predicate swapped and inverted too, and an
     * unsigned one as signed with the sign bits flipped. Null if the target can do none of these.
     */
    @Nullable
    Value compare(Predicate predicate, int flags, Value left, Value right) {
        Type mask = emit.bitsType(left.type());
        boolean hasXor = has(Opcode.XOR, mask);
        for (int variant = 0; variant < (hasXor ? 4 : 2); variant++) {
            boolean inverted = variant >= 2;
            Predicate tested = inverted ? predicate.inverse() : predicate;
            Instruction candidate = variant % 2 == 0
                    ? Instructions.compare(tested, left, right)
                    : Instructions.compare(tested.swapped(), right, left);
            candidate.setFlags(flags & (StrictFloat.STRICT | StrictFloat.SIGNALING));
            Value lanes = tryInsert(candidate);
            if (lanes != null) {
                Value result = emit.signed(lanes, mask);
                return inverted ? emit.not(result) : result;
            }
        }
        if (!predicate.isUnsigned() || !hasXor) {
            return null;
        }
        Constant sign = Emitter.signBit(mask);
        return compare(predicate.flipSignedness(), flags, emit.xor(left, sign), emit.xor(right, sign));
    }

    /** Takes each lane from one of two registers, by a mask with lanes as wide. */
    Value blend(Value mask, Value ifTrue, Value ifFalse) {
        Value otherwise = emit.bits(ifFalse);
        Value chosen = emit.xor(otherwise, emit.and(mask, emit.xor(otherwise, emit.bits(ifTrue))));
        return emit.reinterpret(chosen, ifTrue.type());
    }
}
