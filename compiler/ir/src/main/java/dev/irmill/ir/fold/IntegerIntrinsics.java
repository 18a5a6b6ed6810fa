package dev.irmill.ir.fold;

import static dev.irmill.ir.fold.IntegerFolds.holds;
import static dev.irmill.ir.fold.IntegerFolds.wrapping;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Undef;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Folds the intrinsics that work on integers lane by lane. */
final class IntegerIntrinsics {

    private IntegerIntrinsics() {}

    static boolean handles(Intrinsic intrinsic) {
        return intrinsic.has(IntrinsicTrait.INTEGER);
    }

    static @Nullable Constant fold(Intrinsic intrinsic, Type type, Constant[] arguments) {
        if (type.isAggregate()) {
            return Lanes.mapFields(type, arguments, field -> lane -> withOverflow(intrinsic, field, lane));
        }
        return Lanes.map(type, arguments, lane -> scalar(intrinsic, (IntType) type.scalar(), lane));
    }

    private static @Nullable Constant withOverflow(Intrinsic intrinsic, int field, Constant[] arguments) {
        Types types = arguments[0].type().types();
        if (anyPoison(arguments)) {
            return (field == 0 ? arguments[0].type() : types.i1()).poison();
        }
        ConstantInt[] numbers = numbers(arguments);
        if (numbers == null) {
            return null;
        }
        Opcode opcode = arithmeticOf(intrinsic);
        return field == 0
                ? wrapping(opcode, numbers[0], numbers[1])
                : types.bool(IntegerFolds.overflows(opcode, numbers[0], numbers[1], isSigned(intrinsic)));
    }

    static @Nullable Constant scalar(Intrinsic intrinsic, IntType type, Constant... arguments) {
        if (anyPoison(arguments)) {
            return type.poison();
        }
        ConstantInt[] numbers = numbers(arguments);
        if (numbers == null) {
            return null;
        }
        ConstantInt first = numbers[0];
        ConstantInt last = numbers[numbers.length - 1];
        return switch (intrinsic) {
            case ABS ->
                first.isNegative()
                        ? IntegerFolds.binary(Opcode.SUB, type.zero(), first, last.isZero() ? 0 : Flags.NSW)
                        : first;
            case SMAX -> holds(Predicate.SGT, first, last) ? first : last;
            case SMIN -> holds(Predicate.SLT, first, last) ? first : last;
            case UMAX -> holds(Predicate.UGT, first, last) ? first : last;
            case UMIN -> holds(Predicate.ULT, first, last) ? first : last;
            case SCMP -> type.constant(first == last ? 0 : holds(Predicate.SLT, first, last) ? -1 : 1);
            case UCMP -> type.constant(first == last ? 0 : holds(Predicate.ULT, first, last) ? -1 : 1);
            case BSWAP -> reverse(first, Byte.SIZE);
            case BITREVERSE -> reverse(first, 1);
            case CTPOP -> type.constant(IntegerFolds.bitCount(first));
            case CTLZ ->
                first.isZero() && !last.isZero() ? type.poison() : type.constant(IntegerFolds.leadingZeros(first));
            case CTTZ ->
                first.isZero() && !last.isZero() ? type.poison() : type.constant(IntegerFolds.trailingZeros(first));
            case UMUL_HIGH ->
                type.constant(first.bigUnsigned().multiply(last.bigUnsigned()).shiftRight(type.width()));
            case SMUL_HIGH ->
                type.constant(first.bigSigned().multiply(last.bigSigned()).shiftRight(type.width()));
            case FSHL, FSHR -> funnelShift(intrinsic == Intrinsic.FSHL, first, numbers[1], last);
            default -> saturating(arithmeticOf(intrinsic), first, last, isSigned(intrinsic));
        };
    }

    private static boolean anyPoison(Constant[] arguments) {
        for (Constant argument : arguments) {
            if (argument instanceof Poison) {
                return true;
            }
        }
        return false;
    }

    /** The arguments as numbers, with zero chosen for undef; null if one is an expression. */
    private static ConstantInt @Nullable [] numbers(Constant[] arguments) {
        ConstantInt[] numbers = new ConstantInt[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            Constant argument =
                    arguments[i] instanceof Undef undef ? undef.type().zero() : arguments[i];
            if (!(argument instanceof ConstantInt number)) {
                return null;
            }
            numbers[i] = number;
        }
        return numbers;
    }

    private static Opcode arithmeticOf(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case SADD_WITH_OVERFLOW, UADD_WITH_OVERFLOW, SADD_SAT, UADD_SAT -> Opcode.ADD;
            case SSUB_WITH_OVERFLOW, USUB_WITH_OVERFLOW, SSUB_SAT, USUB_SAT -> Opcode.SUB;
            case SMUL_WITH_OVERFLOW, UMUL_WITH_OVERFLOW -> Opcode.MUL;
            case SSHL_SAT, USHL_SAT -> Opcode.SHL;
            default -> throw new IllegalArgumentException(intrinsic + " has no fold");
        };
    }

    private static boolean isSigned(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case SADD_WITH_OVERFLOW, SSUB_WITH_OVERFLOW, SMUL_WITH_OVERFLOW, SADD_SAT, SSUB_SAT, SSHL_SAT -> true;
            default -> false;
        };
    }

    private static Constant saturating(Opcode opcode, ConstantInt left, ConstantInt right, boolean signed) {
        IntType type = left.intType();
        Constant result = IntegerFolds.binary(opcode, left, right, 0);
        if (result instanceof Poison || !IntegerFolds.overflows(opcode, left, right, signed)) {
            return result;
        }
        if (signed) {
            return left.isNegative() ? IntegerFolds.signedMin(type) : IntegerFolds.signedMax(type);
        }
        return type.constant(opcode == Opcode.SUB ? 0 : -1);
    }

    private static ConstantInt funnelShift(boolean toLeft, ConstantInt high, ConstantInt low, ConstantInt by) {
        IntType type = high.intType();
        int width = type.width();
        long amount = wrapping(Opcode.UREM, by, type.constant(width)).unsigned();
        if (amount == 0) {
            return toLeft ? high : low;
        }
        long up = toLeft ? amount : width - amount;
        ConstantInt upper = wrapping(Opcode.SHL, high, type.constant(up));
        return wrapping(Opcode.OR, upper, wrapping(Opcode.LSHR, low, type.constant(width - up)));
    }

    /** Reverses the order of the value's groups of 1 or 8 bits. */
    private static ConstantInt reverse(ConstantInt value, int group) {
        int width = value.width();
        if (width <= Long.SIZE) {
            long reversed = group == 1 ? Long.reverse(value.unsigned()) : Long.reverseBytes(value.unsigned());
            return value.intType().constant(reversed >>> (Long.SIZE - width));
        }
        BigInteger bits = value.bigUnsigned();
        byte[] result = new byte[width / Byte.SIZE + 1];
        for (int from = 0; from < width; from++) {
            if (bits.testBit(from)) {
                int to = width - group - from / group * group + from % group;
                result[result.length - 1 - to / Byte.SIZE] |= (byte) (1 << (to % Byte.SIZE));
            }
        }
        return value.intType().constant(new BigInteger(1, result));
    }
}
