package dev.irmill.codegen.legalize;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;

/**
 * Divides an unsigned number of two limbs by a constant of one, as modular arithmetic does, without a call.
 *
 * <p>The high limb is divided alone. What it leaves is divided together with the low limb, by a reciprocal and two
 * corrections (Möller and Granlund, "Improved division by invariant integers").
 */
final class TwoLimbDivision {
    private record Result(Value quotient, Value remainder) {}

    private TwoLimbDivision() {}

    static boolean handles(int width, BigInteger divisor) {
        return width > Long.SIZE && width <= 2 * Long.SIZE && divisor.bitLength() <= Long.SIZE;
    }

    static Value expand(Emitter emit, Value dividend, BigInteger divisor, boolean remainder) {
        Type limb = emit.types.i64();
        Type type = dividend.type();
        Value number = Emitter.number(limb, divisor);
        if (dividend instanceof Instruction extension
                && extension.is(Opcode.ZEXT)
                && extension.operand(0).type().scalarBits() <= Long.SIZE) {
            Value narrow = emit.unsigned(extension.operand(0), limb);
            return emit.unsigned(emit.builder.binary(remainder ? Opcode.UREM : Opcode.UDIV, narrow, number), type);
        }
        Value high = emit.unsigned(emit.lshr(dividend, Long.SIZE), limb);
        Value highQuotient = emit.builder.binary(Opcode.UDIV, high, number);
        Value carried = emit.sub(high, emit.mul(highQuotient, number));
        Result low = divide(emit, carried, emit.unsigned(dividend, limb), divisor);
        if (remainder) {
            return emit.unsigned(low.remainder(), type);
        }
        return emit.or(emit.shl(emit.unsigned(highQuotient, type), Long.SIZE), emit.unsigned(low.quotient(), type));
    }

    /** The high limb is below the divisor, so the quotient has one limb. */
    private static Result divide(Emitter emit, Value high, Value low, BigInteger divisor) {
        Type limb = high.type();
        // All is scaled until the divisor's top bit is set.
        int shift = Long.SIZE - divisor.bitLength();
        BigInteger scaled = divisor.shiftLeft(shift);
        Value top = shift == 0 ? high : emit.or(emit.shl(high, shift), emit.lshr(low, Long.SIZE - shift));
        Value bottom = emit.shl(low, shift);
        Value step = Emitter.number(limb, scaled);
        BigInteger allOnes = BigInteger.ONE.shiftLeft(2 * Long.SIZE).subtract(BigInteger.ONE);
        Value reciprocal = Emitter.number(limb, allOnes.divide(scaled).clearBit(Long.SIZE));

        Value fraction = emit.add(emit.mul(top, reciprocal), bottom);
        Value carry = emit.unsigned(emit.compare(Predicate.ULT, fraction, bottom), limb);
        Value product = emit.intrinsic(Intrinsic.UMUL_HIGH, top, reciprocal);
        Value guess = emit.add(emit.add(emit.add(product, top), carry), 1);
        Value rest = emit.sub(bottom, emit.mul(guess, step));

        Value tooLarge = emit.compare(Predicate.UGT, rest, fraction);
        Value lowered = emit.sub(guess, emit.unsigned(tooLarge, limb));
        Value restored = emit.select(tooLarge, emit.add(rest, step), rest);
        Value tooSmall = emit.compare(Predicate.UGE, restored, step);
        Value reduced = emit.select(tooSmall, emit.sub(restored, step), restored);
        return new Result(emit.add(lowered, emit.unsigned(tooSmall, limb)), emit.lshr(reduced, shift));
    }
}
