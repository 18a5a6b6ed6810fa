package dev.irmill.codegen.legalize;

import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import java.util.Arrays;
import java.util.stream.Stream;

/** Arithmetic on integers that are held in limbs, the least significant first. Each result is a new array. */
final class Limbs {
    private final Emitter emit;

    Limbs(Emitter emit) {
        this.emit = emit;
    }

    Value[] each(Opcode opcode, Value[] left, Value[] right) {
        Value[] result = new Value[left.length];
        Arrays.setAll(result, i -> emit.builder.binary(opcode, left[i], right[i]));
        return result;
    }

    Value[] select(Value condition, Value[] ifTrue, Value[] ifFalse) {
        Value[] result = new Value[ifTrue.length];
        Arrays.setAll(result, i -> emit.select(condition, ifTrue[i], ifFalse[i]));
        return result;
    }

    Value[] add(Value[] left, Value[] right) {
        Value[] sum = new Value[left.length];
        Value carry = left[0].type().zero();
        for (int i = 0; i < sum.length; i++) {
            Value partial = emit.add(left[i], right[i]);
            sum[i] = emit.add(partial, carry);
            if (i + 1 < sum.length) {
                carry = asLimb(emit.or(wrapped(partial, left[i], right[i]), wrapped(sum[i], partial, carry)));
            }
        }
        return sum;
    }

    Value[] subtract(Value[] left, Value[] right) {
        Value[] difference = new Value[left.length];
        Value borrow = left[0].type().zero();
        for (int i = 0; i < difference.length; i++) {
            Value partial = emit.sub(left[i], right[i]);
            difference[i] = emit.sub(partial, borrow);
            if (i + 1 < difference.length) {
                borrow = asLimb(emit.or(below(left[i], right[i]), below(partial, borrow)));
            }
        }
        return difference;
    }

    /** The schoolbook method. A product of two limbs plus two more limbs still fits in two. */
    Value[] multiply(Value[] left, Value[] right) {
        int count = left.length;
        Value zero = left[0].type().zero();
        Value[] product = new Value[count];
        Arrays.fill(product, zero);
        for (int i = 0; i < count; i++) {
            Value carry = zero;
            for (int j = 0; i + j < count; j++) {
                Value low = emit.mul(left[i], right[j]);
                Value partial = emit.add(product[i + j], low);
                Value sum = emit.add(partial, carry);
                if (i + j + 1 < count) {
                    Value first = asLimb(wrapped(partial, product[i + j], low));
                    Value second = asLimb(wrapped(sum, partial, carry));
                    carry = emit.add(emit.add(highProduct(left[i], right[j]), first), second);
                }
                product[i + j] = sum;
            }
        }
        return product;
    }

    private Value highProduct(Value left, Value right) {
        boolean zero = Identities.isZero(left) || Identities.isZero(right);
        return zero ? left.type().zero() : emit.intrinsic(Intrinsic.UMUL_HIGH, left, right);
    }

    private Value wrapped(Value sum, Value left, Value right) {
        return Identities.isZero(left) || Identities.isZero(right) ? emit.types.bool(false) : below(sum, left);
    }

    private Value below(Value left, Value right) {
        return emit.compare(Predicate.ULT, left, right);
    }

    private Value asLimb(Value bit) {
        return emit.unsigned(bit, emit.types.i64());
    }

    /** For a signed compare the top limbs are sign-extended. */
    Value compare(Predicate predicate, Value[] left, Value[] right) {
        int top = left.length - 1;
        boolean testsSign = predicate == Predicate.SLT && Stream.of(right).allMatch(Identities::isZero);
        if (top == 0 || testsSign) {
            return emit.compare(predicate, left[top], right[top]);
        }
        if (predicate.isEquality()) {
            Value difference = left[0].type().zero();
            for (Value limb : each(Opcode.XOR, left, right)) {
                difference = emit.or(difference, limb);
            }
            return emit.compare(predicate, difference, 0);
        }
        Predicate unsigned = predicate.isSigned() ? predicate.flipSignedness() : predicate;
        Value result = emit.compare(unsigned, left[0], right[0]);
        for (int i = 1; i <= top; i++) {
            Value decided = emit.compare(i == top ? predicate : unsigned, left[i], right[i]);
            result = emit.select(emit.compare(Predicate.EQ, left[i], right[i]), result, decided);
        }
        return result;
    }

    /**
     * Moves whole limbs first, by one select for each bit of their number, and then the bits within them. For an
     * arithmetic shift the top limb is sign-extended.
     */
    Value[] shift(Opcode opcode, Value[] value, Value amount) {
        int count = value.length;
        if (count == 1) {
            return each(opcode, value, new Value[] {amount});
        }
        boolean left = opcode == Opcode.SHL;
        Value fill = opcode == Opcode.ASHR
                ? emit.sign(value[count - 1])
                : amount.type().zero();
        Value[] moved = value;
        for (int step = 1; step < count; step *= 2) {
            Value[] further = new Value[count];
            for (int i = 0; i < count; i++) {
                further[i] = limbAt(moved, left ? i - step : i + step, fill);
            }
            moved = select(emit.compare(Predicate.NE, emit.and(amount, (long) step * Long.SIZE), 0), further, moved);
        }
        Value bits = emit.and(amount, Long.SIZE - 1);
        if (Identities.isZero(bits)) {
            return moved;
        }
        Value[] result = new Value[count];
        for (int i = 0; i < count; i++) {
            if (i == (left ? 0 : count - 1)) {
                result[i] = emit.builder.binary(opcode, moved[i], bits);
            } else {
                result[i] = left ? funnelLeft(moved[i], moved[i - 1], bits) : funnelRight(moved[i + 1], moved[i], bits);
            }
        }
        return result;
    }

    private Value funnelLeft(Value high, Value low, Value bits) {
        return Identities.isZero(low) ? emit.shl(high, bits) : emit.intrinsic(Intrinsic.FSHL, high, low, bits);
    }

    private Value funnelRight(Value high, Value low, Value bits) {
        return Identities.isZero(high) ? emit.lshr(low, bits) : emit.intrinsic(Intrinsic.FSHR, high, low, bits);
    }

    private static Value limbAt(Value[] limbs, int index, Value fill) {
        return index >= 0 && index < limbs.length ? limbs[index] : fill;
    }
}
