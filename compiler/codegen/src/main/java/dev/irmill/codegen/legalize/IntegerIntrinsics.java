package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Expands the intrinsics on integers of any width. The formulas hold lane by lane for vectors too. */
final class IntegerIntrinsics {
    private IntegerIntrinsics() {}

    /** Null if the call is not of such an intrinsic. */
    static @Nullable Value expand(Emitter emit, Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        Value left = call.operand(0);
        Value right = call.operand(Math.min(1, call.operandCount() - 1));
        return switch (intrinsic) {
            case ABS -> emit.negateIf(left, emit.sign(left));
            case SMAX -> emit.select(emit.compare(Predicate.SGT, left, right), left, right);
            case SMIN -> emit.select(emit.compare(Predicate.SLT, left, right), left, right);
            case UMAX -> emit.select(emit.compare(Predicate.UGT, left, right), left, right);
            case UMIN -> emit.select(emit.compare(Predicate.ULT, left, right), left, right);
            case SCMP -> threeWay(emit, Predicate.SGT, left, right, call.type());
            case UCMP -> threeWay(emit, Predicate.UGT, left, right, call.type());
            case FSHL, FSHR -> funnelShift(emit, intrinsic == Intrinsic.FSHL, left, right, call.operand(2));
            case BSWAP, BITREVERSE -> BitCounts.reverse(emit, intrinsic, left);
            case CTPOP -> BitCounts.population(emit, left);
            case CTLZ -> BitCounts.leadingZeros(emit, left);
            case CTTZ -> BitCounts.trailingZeros(emit, left);
            case UMUL_HIGH, SMUL_HIGH -> highProduct(emit, left, right, intrinsic == Intrinsic.SMUL_HIGH);
            case UADD_WITH_OVERFLOW, SADD_WITH_OVERFLOW, USUB_WITH_OVERFLOW, SSUB_WITH_OVERFLOW -> {
                boolean adds = intrinsic == Intrinsic.UADD_WITH_OVERFLOW || intrinsic == Intrinsic.SADD_WITH_OVERFLOW;
                Value result = adds ? emit.add(left, right) : emit.sub(left, right);
                yield emit.pair(call.type(), result, overflows(emit, intrinsic, left, right, result));
            }
            case UMUL_WITH_OVERFLOW -> checkedProduct(emit, call, false);
            case SMUL_WITH_OVERFLOW -> checkedProduct(emit, call, true);
            case UADD_SAT, SADD_SAT -> saturate(emit, intrinsic, left, right, emit.add(left, right));
            case USUB_SAT, SSUB_SAT -> saturate(emit, intrinsic, left, right, emit.sub(left, right));
            case USHL_SAT, SSHL_SAT -> saturate(emit, intrinsic, left, right, emit.shl(left, right));
            default -> null;
        };
    }

    static Value threeWay(Emitter emit, Predicate greater, Value left, Value right, Type type) {
        Value above = emit.unsigned(emit.compare(greater, left, right), type);
        return emit.sub(above, emit.unsigned(emit.compare(greater.swapped(), left, right), type));
    }

    private static Value funnelShift(Emitter emit, boolean left, Value high, Value low, Value count) {
        Type type = high.type();
        int width = type.scalarBits();
        if (width == 1) {
            return left ? high : low;
        }
        Value amount = Integer.bitCount(width) == 1
                ? emit.and(count, width - 1)
                : emit.builder.binary(Opcode.UREM, count, width);
        if (amount instanceof Constant known && known.splatValue() instanceof ConstantInt number && !number.isZero()) {
            long up = left ? number.unsigned() : width - number.unsigned();
            return emit.or(emit.shl(high, up), emit.lshr(low, width - up));
        }
        // The other operand moves by 1 to width bits, so in two steps.
        Value rest = emit.sub(Emitter.number(type, width - 1), amount);
        if (left) {
            return emit.or(emit.shl(high, amount), emit.lshr(emit.lshr(low, 1), rest));
        }
        return emit.or(emit.shl(emit.shl(high, 1), rest), emit.lshr(low, amount));
    }

    /** From the four products of the halves. */
    private static Value highProduct(Emitter emit, Value left, Value right, boolean signed) {
        if (signed) {
            Value correction = emit.add(emit.and(emit.sign(left), right), emit.and(emit.sign(right), left));
            return emit.sub(emit.intrinsic(Intrinsic.UMUL_HIGH, left, right), correction);
        }
        int half = left.type().scalarBits() / 2;
        Constant mask = Emitter.lowBits(left.type(), half);
        Value leftLow = emit.and(left, mask);
        Value leftHigh = emit.lshr(left, half);
        Value rightLow = emit.and(right, mask);
        Value rightHigh = emit.lshr(right, half);
        Value first = emit.add(emit.mul(leftHigh, rightLow), emit.lshr(emit.mul(leftLow, rightLow), half));
        Value second = emit.add(emit.mul(leftLow, rightHigh), emit.and(first, mask));
        return emit.add(emit.mul(leftHigh, rightHigh), emit.add(emit.lshr(first, half), emit.lshr(second, half)));
    }

    private static Value overflows(Emitter emit, Intrinsic intrinsic, Value left, Value right, Value result) {
        return switch (intrinsic) {
            case UADD_WITH_OVERFLOW, UADD_SAT -> emit.compare(Predicate.ULT, result, left);
            case USUB_WITH_OVERFLOW, USUB_SAT -> emit.compare(Predicate.ULT, left, right);
            case SADD_WITH_OVERFLOW, SADD_SAT ->
                emit.compare(Predicate.SLT, emit.and(emit.xor(result, left), emit.xor(result, right)), 0);
            case SSUB_WITH_OVERFLOW, SSUB_SAT ->
                emit.compare(Predicate.SLT, emit.and(emit.xor(result, left), emit.xor(left, right)), 0);
            case USHL_SAT -> emit.compare(Predicate.NE, emit.lshr(result, right), left);
            default -> emit.compare(Predicate.NE, emit.builder.binary(Opcode.ASHR, result, right), left);
        };
    }

    private static Value saturate(Emitter emit, Intrinsic intrinsic, Value left, Value right, Value result) {
        Type type = left.type();
        Value limit = switch (intrinsic) {
            case UADD_SAT, USHL_SAT -> Emitter.number(type, -1);
            case USUB_SAT -> type.zero();
            default -> emit.xor(emit.sign(left), Emitter.lowBits(type, type.scalarBits() - 1));
        };
        return emit.select(overflows(emit, intrinsic, left, right, result), limit, result);
    }

    private static Value checkedProduct(Emitter emit, Instruction call, boolean signed) {
        Type type = call.operand(0).type();
        int doubled = 2 * type.scalarBits();
        Value full =
                emit.mul(emit.resize(call.operand(0), doubled, signed), emit.resize(call.operand(1), doubled, signed));
        Value result = emit.unsigned(full, type);
        return emit.pair(call.type(), result, emit.compare(Predicate.NE, emit.resize(result, doubled, signed), full));
    }
}
