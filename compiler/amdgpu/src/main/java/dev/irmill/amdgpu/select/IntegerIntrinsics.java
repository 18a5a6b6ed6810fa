package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ALL_ONES;
import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;

/** The integer intrinsics that have instructions. */
final class IntegerIntrinsics {
    private static final int REVERSED_BYTES = 0x00010203;

    private final Emitter emit;
    private final KnownBits known;
    private final Integers ints;
    private final Longs longs;
    private final Values values;

    IntegerIntrinsics(Units units, Values values) {
        this.emit = units.emit();
        this.known = units.known();
        this.ints = units.ints();
        this.longs = units.longs();
        this.values = values;
    }

    static boolean handles(Intrinsic intrinsic, int bits) {
        return switch (intrinsic) {
            case ABS, SMIN, SMAX, UMIN, UMAX -> bits > 1 && bits <= Integer.SIZE;
            case FSHL, FSHR -> bits == Integer.SIZE;
            case CTPOP, CTLZ, CTTZ, BITREVERSE, BSWAP -> bits > 1 && (bits <= Integer.SIZE || bits == Long.SIZE);
            case UMUL_HIGH, SMUL_HIGH -> bits == Integer.SIZE || bits == Long.SIZE;
            default -> false;
        };
    }

    Words select(Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        boolean signed = intrinsic == Intrinsic.ABS || intrinsic == Intrinsic.SMIN || intrinsic == Intrinsic.SMAX;
        Words a = values.extended(call.operand(0), signed);
        int spare = Integer.SIZE * a.count() - call.type().scalarBits();
        return switch (intrinsic) {
            case ABS -> Words.of(ints.maximum(a.low(), ints.subtract(ZERO, a.low()), true));
            case SMIN, UMIN ->
                Words.of(ints.minimum(
                        a.low(), values.extended(call.operand(1), signed).low(), signed));
            case SMAX, UMAX ->
                Words.of(ints.maximum(
                        a.low(), values.extended(call.operand(1), signed).low(), signed));
            case UMUL_HIGH, SMUL_HIGH ->
                longs.multiplyHigh(a, values.of(call.operand(1)), intrinsic == Intrinsic.SMUL_HIGH);
            case FSHL, FSHR ->
                Words.of(funnel(
                        a.low(),
                        values.word(call.operand(1)),
                        values.word(call.operand(2)),
                        intrinsic == Intrinsic.FSHL));
            case BITREVERSE -> longs.shiftRight(exchanged(a.map(ints::reverse)), word(spare), false);
            case BSWAP ->
                longs.shiftRight(
                        exchanged(a.map(half -> emit.op(Op.V_PERM_B32, ZERO, half, word(REVERSED_BYTES)))),
                        word(spare),
                        false);
            case CTPOP -> count(a, ints.addBitCount(a.isWide() ? ints.addBitCount(ZERO, a.high()) : ZERO, a.low()));
            case CTLZ ->
                count(
                        a,
                        ints.subtract(
                                firstSet(exchanged(a.map(ints::leadingZeros)), Integer.SIZE * a.count()), word(spare)));
            default -> count(a, firstSet(a.map(ints::trailingZeros), call.type().scalarBits()));
        };
    }

    private static Words exchanged(Words value) {
        return value.isWide() ? new Words(value.get(1), value.get(0)) : value;
    }

    private Words count(Words counted, long count) {
        known.noteAtMost(count, Long.SIZE);
        return counted.isWide() ? Words.unsigned(count) : Words.of(count);
    }

    /** The first of the positions found in each word, where all ones stands for none. */
    private long firstSet(Words positions, int ifNone) {
        long first = positions.low();
        if (positions.isWide()) {
            first = ints.minimum(first, ints.or(positions.high(), word(Integer.SIZE)), false);
        }
        return ints.minimum(first, word(ifNone), false);
    }

    private long funnel(long high, long low, long amount, boolean left) {
        if (Operand.isImmediate(amount)) {
            int count = Operands.value(amount) & (Integer.SIZE - 1);
            return left && count == 0 ? high : ints.funnelRight(high, low, left ? Integer.SIZE - count : count);
        }
        if (!left || high == low) {
            return emit.op(Op.V_ALIGNBIT_B32, high, low, left ? ints.subtract(ZERO, amount) : amount);
        }
        // One bit first, so that the rest of the way is never a whole word.
        return emit.op(
                Op.V_ALIGNBIT_B32,
                ints.shiftRight(high, word(1), false),
                ints.funnelRight(high, low, 1),
                ints.xor(amount, ALL_ONES));
    }
}
