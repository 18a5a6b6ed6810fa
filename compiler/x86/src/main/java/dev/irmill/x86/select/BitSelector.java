package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;

/** Selects the integer intrinsics that the processor has instructions for. */
final class BitSelector {
    private final Values values;
    private final Accesses accesses;
    private final IntegerSelector integers;
    private final Emitter out;

    BitSelector(Selection selection, Values values, Accesses accesses, IntegerSelector integers) {
        this.values = values;
        this.accesses = accesses;
        this.integers = integers;
        out = selection.out;
    }

    /** Whether {@link #select} takes this call on scalars. */
    static boolean selects(Instruction call, boolean hasPopcnt) {
        if (call.argumentCount() == 0
                || !call.operand(0).type().isInt()
                || call.operand(0).type().isInt(1)) {
            return false;
        }
        boolean wide = call.operand(0).type().scalarBits() >= Integer.SIZE;
        return switch (call.intrinsic()) {
            case BSWAP, SADD_WITH_OVERFLOW, UADD_WITH_OVERFLOW, SSUB_WITH_OVERFLOW, USUB_WITH_OVERFLOW -> true;
            case CTLZ, CTTZ, ABS, SMUL_WITH_OVERFLOW, UMUL_WITH_OVERFLOW, UMUL_HIGH, SMUL_HIGH -> wide;
            case CTPOP -> wide && hasPopcnt;
            case FSHL, FSHR -> wide || call.operand(0) == call.operand(1);
            default -> false;
        };
    }

    /** Returns the result, or the first field of it: an overflow is left in the flags. */
    int select(Instruction call) {
        Value input = call.operand(0);
        int size = Emitter.sizeOf(input.type());
        return switch (call.intrinsic()) {
            case BSWAP ->
                size == Op.WORD
                        ? out.binary(Op.ROL, size, values.register(input), Byte.SIZE)
                        : out.inPlace(Op.BSWAP, size, values.register(input));
            case CTPOP -> out.unary(Op.POPCNT, size, accesses.exact(input));
            case CTLZ -> countLeadingZeros(call, size);
            case CTTZ -> countTrailingZeros(call, size);
            case ABS -> {
                int original = values.register(input);
                yield out.choose(size, Condition.S, out.inPlace(Op.NEG, size, original), original);
            }
            case FSHL, FSHR -> funnelShift(call, size);
            case SADD_WITH_OVERFLOW, UADD_WITH_OVERFLOW -> exactly(Op.ADD, call, size);
            case SSUB_WITH_OVERFLOW, USUB_WITH_OVERFLOW -> exactly(Op.SUB, call, size);
            case SMUL_WITH_OVERFLOW -> {
                Rm right = accesses.exact(call.operand(1));
                yield out.binary(Op.IMUL, size, values.register(input), right);
            }
            default -> {
                Op op = call.intrinsic() == Intrinsic.SMUL_HIGH ? Op.IMUL_WIDE : Op.MUL_WIDE;
                Rm right = accesses.exact(call.operand(1));
                boolean high = call.intrinsic() != Intrinsic.UMUL_WITH_OVERFLOW;
                yield integers.multiplyWide(op, size, values.register(input), right, high);
            }
        };
    }

    private int exactly(Op op, Instruction call, int size) {
        Value right = call.operand(1);
        Rm source = Values.isImmediate(right) ? Rm.immediate(Values.immediate(right)) : accesses.exact(right);
        return out.binary(op, size, values.register(call.operand(0)), source);
    }

    private static boolean isPoisonForZero(Instruction call) {
        return call.operand(1) instanceof ConstantInt flag && flag.isOne();
    }

    private int countLeadingZeros(Instruction call, int size) {
        int width = call.type().scalarBits();
        int highest = out.unary(Op.BSR, size, accesses.exact(call.operand(0)));
        if (!isPoisonForZero(call)) {
            highest = out.choose(size, Condition.E, highest, values.number(2L * width - 1));
        }
        return out.binary(Op.XOR, Op.LONG, highest, width - 1);
    }

    private int countTrailingZeros(Instruction call, int size) {
        if (isPoisonForZero(call)) {
            return out.unary(Op.TZCNT, size, accesses.exact(call.operand(0)));
        }
        int lowest = out.unary(Op.BSF, size, accesses.exact(call.operand(0)));
        return out.choose(size, Condition.E, lowest, values.number(call.type().scalarBits()));
    }

    private int funnelShift(Instruction call, int size) {
        boolean left = call.intrinsic() == Intrinsic.FSHL;
        if (call.operand(0) == call.operand(1)) {
            return integers.shift(left ? Op.ROL : Op.ROR, values.register(call.operand(0)), call.operand(2), size);
        }
        long shifted = values.use(call.operand(left ? 0 : 1));
        long incoming = values.use(call.operand(left ? 1 : 0));
        long count = integers.count(call.operand(2), size);
        int result = out.newGeneral();
        out.emit((left ? Op.SHLD : Op.SHRD).code(size), Operand.virtual(result, Operand.DEF | Operand.TIED), shifted)
                .with(incoming)
                .with(count);
        return result;
    }
}
