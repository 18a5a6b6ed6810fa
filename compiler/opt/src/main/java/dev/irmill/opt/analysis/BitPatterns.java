package dev.irmill.opt.analysis;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;

/** Facts about bits whose positions are unknown, read from the form of an expression. */
final class BitPatterns {
    private static final int MAX_DEPTH = 3;

    private BitPatterns() {}

    static boolean isPowerOfTwo(Value value, boolean orZero, ValueFacts facts, int depth) {
        ConstantInt number = Forms.integer(value);
        if (number != null && number.width() > Long.SIZE) {
            return number.bigUnsigned().bitCount() == 1 || (orZero && number.isZero());
        }
        IntFacts known = facts.of(value);
        boolean zeroAllowed = orZero || known.isNonZero();
        if (Long.bitCount(known.possibleOnes()) <= 1) {
            return zeroAllowed;
        }
        if (depth >= MAX_DEPTH || !(value instanceof Instruction instruction)) {
            return false;
        }
        return switch (instruction.opcode()) {
            case ZEXT -> operandIs(instruction, 0, zeroAllowed, facts, depth);
            case TRUNC -> zeroAllowed && operandIs(instruction, 0, true, facts, depth);
            case SHL, LSHR -> {
                boolean keepsBit = (instruction.flags() & (Flags.NUW | Flags.NSW | Flags.EXACT)) != 0;
                yield (zeroAllowed || keepsBit) && operandIs(instruction, 0, zeroAllowed, facts, depth);
            }
            case MUL -> zeroAllowed && bothAre(instruction, 0, true, facts, depth);
            case AND ->
                zeroAllowed
                        && (isLowestSetBit(instruction)
                                || operandIs(instruction, 0, true, facts, depth)
                                || operandIs(instruction, 1, true, facts, depth));
            case SELECT -> bothAre(instruction, 1, zeroAllowed, facts, depth);
            case CALL ->
                switch (instruction.intrinsic()) {
                    case UMIN, UMAX, SMIN, SMAX -> bothAre(instruction, 0, zeroAllowed, facts, depth);
                    case BSWAP, BITREVERSE -> operandIs(instruction, 0, zeroAllowed, facts, depth);
                    default -> false;
                };
            default -> false;
        };
    }

    private static boolean operandIs(Instruction user, int index, boolean orZero, ValueFacts facts, int depth) {
        return isPowerOfTwo(user.operand(index), orZero, facts, depth + 1);
    }

    private static boolean bothAre(Instruction user, int first, boolean orZero, ValueFacts facts, int depth) {
        return operandIs(user, first, orZero, facts, depth) && operandIs(user, first + 1, orZero, facts, depth);
    }

    /** Whether this is {@code x & -x}. */
    private static boolean isLowestSetBit(Instruction and) {
        Value left = and.operand(0);
        Value right = and.operand(1);
        return (Forms.negatedOperand(left) == right && Definedness.isNeverUndef(right))
                || (Forms.negatedOperand(right) == left && Definedness.isNeverUndef(left));
    }

    /** Whether one value lies within some mask and the other within its complement. */
    static boolean areComplementary(Value left, Value right) {
        return isWithinComplement(left, right) || isWithinComplement(right, left);
    }

    private static boolean isWithinComplement(Value value, Value other) {
        Instruction and = Forms.as(value, Opcode.AND);
        return and != null && (excludes(and.operand(0), other) || excludes(and.operand(1), other));
    }

    private static boolean excludes(Value inverted, Value other) {
        Value mask = Forms.notOperand(inverted);
        if (mask == null) {
            return false;
        }
        Instruction and = Forms.as(other, Opcode.AND);
        boolean within = other == mask || (and != null && Forms.otherOperand(and, mask) != null);
        return within && Definedness.isNeverUndef(mask);
    }
}
