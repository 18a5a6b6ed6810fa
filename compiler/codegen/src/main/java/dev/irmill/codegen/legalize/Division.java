package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Expands division by constants, and the division and multiplication of integers too wide for straight-line code.
 *
 * <p>A constant divisor d becomes a multiplication by ceil(2^p / d) and a shift by p, for the least p whose rounding
 * error cannot reach the quotient (Granlund and Montgomery, "Division by invariant integers using multiplication").
 */
final class Division {
    private static final int WIDEST_LIBRARY_DIVISION = 128;
    private static final int WIDEST_INLINE_PRODUCT = 1024;

    private record Reciprocal(BigInteger multiplier, int shift) {}

    private Division() {}

    static @Nullable Value expand(Emitter emit, Instruction at) {
        int width = at.type().scalarBits();
        boolean inRegisters = width > 1 && width < Long.SIZE && emit.hasRegistersFor(at.type());
        if ((at.type().isVector() && !inRegisters) || at.is(Opcode.MUL)) {
            return at.type().isInt() && width > WIDEST_INLINE_PRODUCT ? multiplyInLoop(emit, at) : null;
        }
        boolean signed = at.is(Opcode.SDIV) || at.is(Opcode.SREM);
        boolean remainder = at.is(Opcode.UREM) || at.is(Opcode.SREM);
        Value dividend = at.operand(0);
        if (at.operand(1) instanceof Constant known
                && known.splatValue() instanceof ConstantInt divisor
                && !divisor.isZero()) {
            BigInteger magnitude = signed ? divisor.bigSigned().abs() : divisor.bigUnsigned();
            boolean power = magnitude.bitCount() == 1;
            if (power && remainder && !signed) {
                return emit.and(dividend, Emitter.lowBits(at.type(), magnitude.getLowestSetBit()));
            }
            if (power || Emitter.isLegalWidth(width)) {
                Value quotient = byConstant(emit, dividend, magnitude, signed, at.has(Flags.EXACT));
                if (remainder) {
                    return emit.sub(dividend, times(emit, quotient, magnitude));
                }
                return signed && divisor.isNegative() ? emit.negate(quotient) : quotient;
            }
            if (!signed && TwoLimbDivision.handles(width, magnitude)) {
                return TwoLimbDivision.expand(emit, dividend, magnitude, remainder);
            }
        }
        if (width <= Long.SIZE) {
            return null;
        }
        if (width <= WIDEST_LIBRARY_DIVISION && emit.target.hasRuntimeLibrary()) {
            String name = (signed ? "__" : "__u") + (remainder ? "modti3" : "divti3");
            Value left = emit.resize(dividend, WIDEST_LIBRARY_DIVISION, signed);
            Value right = emit.resize(at.operand(1), WIDEST_LIBRARY_DIVISION, signed);
            return emit.unsigned(emit.library("division", name, left.type(), left, right), at.type());
        }
        return signed ? signedInLoop(emit, at, remainder) : inLoop(emit, at, dividend, at.operand(1), remainder);
    }

    static Value times(Emitter emit, Value value, BigInteger factor) {
        if (factor.bitCount() == 1) {
            return emit.shl(value, factor.getLowestSetBit());
        }
        return emit.mul(value, Emitter.number(value.type(), factor));
    }

    private static Value byConstant(Emitter emit, Value dividend, BigInteger divisor, boolean signed, boolean exact) {
        int width = dividend.type().scalarBits();
        int zeros = divisor.getLowestSetBit();
        if (exact || divisor.equals(BigInteger.ONE)) {
            Value shifted = signed ? emit.ashr(dividend, zeros) : emit.lshr(dividend, zeros);
            return times(emit, shifted, divisor.shiftRight(zeros).modInverse(BigInteger.ONE.shiftLeft(width)));
        }
        if (divisor.bitCount() > 1) {
            return signed ? signedByReciprocal(emit, dividend, divisor) : byReciprocal(emit, dividend, divisor, width);
        }
        if (!signed) {
            return emit.lshr(dividend, zeros);
        }
        Value bias = emit.lshr(zeros == 1 ? dividend : emit.sign(dividend), width - zeros);
        return emit.ashr(emit.add(dividend, bias), zeros);
    }

    /** The reciprocal that is exact for dividends up to 2 to the power of {@code bits}. */
    private static Reciprocal reciprocal(BigInteger divisor, int bits, int leastShift) {
        for (int shift = leastShift; ; shift++) {
            BigInteger power = BigInteger.ONE.shiftLeft(shift);
            BigInteger multiplier = power.divide(divisor).add(BigInteger.ONE);
            BigInteger error = multiplier.multiply(divisor).subtract(power);
            if (error.shiftLeft(bits).compareTo(power) <= 0) {
                return new Reciprocal(multiplier, shift);
            }
        }
    }

    private static Value byReciprocal(Emitter emit, Value dividend, BigInteger divisor, int bits) {
        Type type = dividend.type();
        int width = type.scalarBits();
        Reciprocal reciprocal = reciprocal(divisor, bits, width);
        BigInteger multiplier = reciprocal.multiplier();
        if (multiplier.bitLength() <= width) {
            return scaled(emit, dividend, multiplier, reciprocal.shift(), false);
        }
        int zeros = divisor.getLowestSetBit();
        if (zeros > 0) {
            return byReciprocal(emit, emit.lshr(dividend, zeros), divisor.shiftRight(zeros), bits - zeros);
        }
        // The multiplier has one bit too many. That bit adds the dividend, which is done in halves to stay in range.
        Value high = scaled(emit, dividend, multiplier.clearBit(width), width, false);
        Value half = emit.add(emit.lshr(emit.sub(dividend, high), 1), high);
        return emit.lshr(half, reciprocal.shift() - width - 1L);
    }

    private static Value signedByReciprocal(Emitter emit, Value dividend, BigInteger divisor) {
        int width = dividend.type().scalarBits();
        Reciprocal reciprocal = reciprocal(divisor, width - 1, width);
        Value floor;
        if (width < Long.SIZE || reciprocal.multiplier().bitLength() < width) {
            floor = scaled(emit, dividend, reciprocal.multiplier(), reciprocal.shift(), true);
        } else {
            // Read as signed, the multiplier is 2^64 too small.
            Value high = scaled(emit, dividend, reciprocal.multiplier(), width, true);
            floor = emit.ashr(emit.add(high, dividend), reciprocal.shift() - width);
        }
        return emit.sub(floor, emit.sign(dividend));
    }

    /** The full product, shifted right by at least the operand's width. */
    private static Value scaled(Emitter emit, Value value, BigInteger multiplier, int shift, boolean signed) {
        Type type = value.type();
        int width = type.scalarBits();
        Opcode opcode = signed ? Opcode.ASHR : Opcode.LSHR;
        if (width == Long.SIZE) {
            Intrinsic high = signed ? Intrinsic.SMUL_HIGH : Intrinsic.UMUL_HIGH;
            Value product = emit.intrinsic(high, value, Emitter.number(type, multiplier));
            return emit.builder.binary(opcode, product, shift - width);
        }
        Value wide = emit.resize(value, Math.max(Integer.SIZE, 2 * width), signed);
        Value product = emit.mul(wide, Emitter.number(wide.type(), multiplier));
        return emit.unsigned(emit.builder.binary(opcode, product, shift), type);
    }

    private static Value signedInLoop(Emitter emit, Instruction at, boolean remainder) {
        Value leftSign = emit.sign(at.operand(0));
        Value rightSign = emit.sign(at.operand(1));
        Value left = emit.negateIf(at.operand(0), leftSign);
        Value right = emit.negateIf(at.operand(1), rightSign);
        Value magnitude = inLoop(emit, at, left, right, remainder);
        return emit.negateIf(magnitude, remainder ? leftSign : emit.xor(leftSign, rightSign));
    }

    /** Long division in binary. The dividend's bits leave at the top as the quotient's enter at the bottom. */
    private static Value inLoop(Emitter emit, Instruction at, Value dividend, Value divisor, boolean remainder) {
        Type type = dividend.type();
        int width = type.scalarBits();
        LoopBuilder loop = new LoopBuilder(emit, at);
        Instruction bits = loop.variable(dividend);
        Instruction rest = loop.variable(type.zero());
        Instruction steps = loop.variable(emit.types.i32().constant(width));

        Value brought = emit.or(emit.shl(rest, 1), emit.lshr(bits, width - 1));
        Value fits = emit.compare(Predicate.UGE, brought, divisor);
        Value nextRest = emit.select(fits, emit.sub(brought, divisor), brought);
        Value nextBits = emit.or(emit.shl(bits, 1), emit.unsigned(fits, type));
        Value stepsLeft = emit.add(steps, -1);
        loop.update(bits, nextBits);
        loop.update(rest, nextRest);
        loop.update(steps, stepsLeft);
        loop.repeatWhile(emit.compare(Predicate.NE, stepsLeft, 0));
        return remainder ? nextRest : nextBits;
    }

    /** One turn for each limb of the right operand, so that the code's size is linear in the width. */
    private static @Nullable Value multiplyInLoop(Emitter emit, Instruction at) {
        if (at.operand(0) instanceof Instruction limb
                && limb.is(Opcode.ZEXT)
                && limb.operand(0).type().isInt(Long.SIZE)) {
            return null;
        }
        LoopBuilder loop = new LoopBuilder(emit, at);
        Instruction left = loop.variable(at.operand(0));
        Instruction right = loop.variable(at.operand(1));
        Instruction sum = loop.variable(at.type().zero());

        Value limb = emit.unsigned(emit.resize(right, Long.SIZE, false), at.type());
        Value nextSum = emit.add(sum, emit.mul(limb, left));
        Value nextRight = emit.lshr(right, Long.SIZE);
        loop.update(left, emit.shl(left, Long.SIZE));
        loop.update(right, nextRight);
        loop.update(sum, nextSum);
        loop.repeatWhile(emit.compare(Predicate.NE, nextRight, 0));
        return nextSum;
    }
}
