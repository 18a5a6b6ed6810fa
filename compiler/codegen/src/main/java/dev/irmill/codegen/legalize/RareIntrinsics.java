package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expands the intrinsics that few programs have, and no target selects. */
final class RareIntrinsics {
    private RareIntrinsics() {}

    /** Null if the call is of none of them. */
    static @Nullable Value expand(Emitter emit, Instruction call) {
        if (call.type().isScalable() || call.operand(0).type().isScalable()) {
            return null;
        }
        Value first = call.operand(0);
        int length = (int) call.type().elementCount();
        return switch (call.intrinsic()) {
            case STEPVECTOR -> steps(call.type());
            case GET_ACTIVE_LANE_MASK -> activeLanes(emit, call);
            case VECTOR_INTERLEAVE2 ->
                VectorIntrinsics.shuffle(
                        emit, first, call.operand(1), length, lane -> lane / 2 + lane % 2 * (length / 2));
            case VECTOR_DEINTERLEAVE2 -> {
                int half = (int) first.type().elementCount() / 2;
                Value even = VectorIntrinsics.shuffle(emit, first, first, half, lane -> 2 * lane);
                yield emit.pair(
                        call.type(), even, VectorIntrinsics.shuffle(emit, first, first, half, lane -> 2 * lane + 1));
            }
            case EXPERIMENTAL_CTTZ_ELTS -> {
                int lanes = (int) first.type().elementCount();
                Value bits = emit.reinterpret(emit.compare(Predicate.NE, first, 0), emit.types.integer(lanes));
                yield emit.unsigned(emit.intrinsic(Intrinsic.CTTZ, bits, emit.types.bool(false)), call.type());
            }
            case EXPERIMENTAL_VECTOR_EXTRACT_LAST_ACTIVE -> lastActive(emit, call);
            case EXPERIMENTAL_MEMSET_PATTERN -> fillWithPattern(emit, call);
            case CONVERT_TO_FP16 -> emit.bits(emit.cast(Opcode.FPTRUNC, first, half(emit, first.type())));
            case CONVERT_FROM_FP16 ->
                emit.cast(Opcode.FPEXT, emit.reinterpret(first, half(emit, call.type())), call.type());
            default -> {
                Value expanded = FixedPoint.expand(emit, call);
                yield expanded != null ? expanded : FloatEnvironment.expand(emit, call);
            }
        };
    }

    private static Type half(Emitter emit, Type wider) {
        if (!wider.isFloat() || wider.scalarBits() <= Short.SIZE) {
            throw emit.refuse("a conversion between half and " + wider);
        }
        return emit.types.floating(FloatFormat.HALF);
    }

    private static Constant steps(Type vector) {
        List<Constant> lanes = new ArrayList<>();
        for (int lane = 0; lane < vector.elementCount(); lane++) {
            lanes.add(Emitter.number(vector.scalar(), lane));
        }
        return Constants.aggregate(vector, lanes);
    }

    private static Value activeLanes(Emitter emit, Instruction call) {
        Value left = emit.intrinsic(Intrinsic.USUB_SAT, call.operand(1), call.operand(0));
        Value mask = call.type().poison();
        for (int lane = 0; lane < call.type().elementCount(); lane++) {
            mask = emit.builder.insertElement(mask, emit.compare(Predicate.UGT, left, lane), lane);
        }
        return mask;
    }

    private static Value lastActive(Emitter emit, Instruction call) {
        Value result = call.operand(2);
        for (int lane = 0; lane < call.operand(0).type().elementCount(); lane++) {
            Value active = emit.builder.extractElement(call.operand(1), lane);
            result = emit.select(active, emit.builder.extractElement(call.operand(0), lane), result);
        }
        return result;
    }

    private static Value fillWithPattern(Emitter emit, Instruction call) {
        Value pattern = call.operand(1);
        Value count = emit.unsigned(
                call.operand(2), emit.layout.indexType(call.operand(0).type()));
        Value nonEmpty = emit.compare(Predicate.NE, count, 0);
        LoopBuilder loop = new LoopBuilder(emit, call);
        loop.enterOnlyIf(nonEmpty);
        Instruction index = loop.variable(count.type().zero());
        Instruction store = emit.builder.store(pattern, emit.builder.gep(pattern.type(), 0, call.operand(0), index), 1);
        store.addFlags(Identities.isZero(call.operand(3)) ? 0 : Flags.VOLATILE);
        Value next = emit.add(index, 1);
        loop.update(index, next);
        loop.repeatWhile(emit.compare(Predicate.NE, next, count));
        return call.callee();
    }
}
