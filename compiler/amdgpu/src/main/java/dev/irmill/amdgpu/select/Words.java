package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.Operand;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** A value of up to 64 bits, as source operands. The high word of a shorter one is {@link Operands#NONE}. */
record Words(long low, long high) {
    static Words of(long word) {
        return new Words(word, Operands.NONE);
    }

    static Words constant(long bits) {
        return new Words(Operands.word((int) bits), Operands.word((int) (bits >> Integer.SIZE)));
    }

    static Words unsigned(long word) {
        return new Words(word, Operands.ZERO);
    }

    /** The words of a register, or of a pair. */
    static Words split(long register) {
        if (Operand.length(register) == 1) {
            return of(register);
        }
        return new Words(Operands.slice(register, 0, 1), Operands.slice(register, 1, 1));
    }

    boolean isWide() {
        return high != Operands.NONE;
    }

    int count() {
        return isWide() ? 2 : 1;
    }

    long get(int index) {
        return index == 0 ? low : high;
    }

    /** The word that holds the sign. */
    long top() {
        return isWide() ? high : low;
    }

    Words withTop(long word) {
        return isWide() ? new Words(low, word) : of(word);
    }

    boolean isConstant() {
        return Operand.isImmediate(low) && Operand.isImmediate(top());
    }

    /** The bits of a wide constant. */
    long bits() {
        return Operand.value(high) << Integer.SIZE | Integer.toUnsignedLong(Operands.value(low));
    }

    Words map(LongUnaryOperator function) {
        return new Words(function.applyAsLong(low), isWide() ? function.applyAsLong(high) : Operands.NONE);
    }

    Words zip(Words other, LongBinaryOperator function) {
        return new Words(
                function.applyAsLong(low, other.low),
                isWide() ? function.applyAsLong(high, other.high) : Operands.NONE);
    }
}
