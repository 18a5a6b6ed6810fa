package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import org.jspecify.annotations.Nullable;

/**
 * Keeps expansions from making instructions with nothing to do. Splitting makes many: the upper limb of a zero-extended
 * value is the constant 0, and with these identities a 64-by-64-bit product written in {@code i128} comes out as one
 * multiplication.
 */
final class Identities {
    private Identities() {}

    static @Nullable Value apply(Instruction instruction, DataLayout layout) {
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.SELECT) {
            if (instruction.operand(0) instanceof ConstantInt condition) {
                return instruction.operand(condition.isZero() ? 2 : 1);
            }
            return instruction.operand(1) == instruction.operand(2) ? instruction.operand(1) : null;
        }
        if (opcode.isPure() && hasOnlyNumbers(instruction)) {
            Constant folded = ConstantFolder.fold(instruction, layout);
            return folded instanceof ConstantInt || folded instanceof ConstantFloat ? folded : null;
        }
        if (opcode.isPure() && instruction.type().isVector() && hasOnlyVectorsOfNumbers(instruction)) {
            Constant folded = ConstantFolder.fold(instruction, operandsWithoutHoles(instruction), layout);
            if (folded != null && isOfNumbers(folded)) {
                return folded;
            }
        }
        if (opcode.isIntBinary()) {
            Value left = instruction.operand(0);
            Value right = instruction.operand(1);
            Value simpler = withConstantRight(opcode, left, right);
            if (simpler == null && opcode.isCommutative()) {
                return withConstantRight(opcode, right, left);
            }
            return simpler == null && opcode.isShift() && isZero(left) ? left : simpler;
        }
        if (opcode == Opcode.ICMP
                && instruction.predicate() == Predicate.ULT
                && instruction.type().isInt()) {
            boolean never = isZero(instruction.operand(1)) || instruction.operand(0) == instruction.operand(1);
            return never ? instruction.type().zero() : null;
        }
        if (opcode == Opcode.TRUNC || opcode == Opcode.BITCAST) {
            return undone(instruction);
        }
        return null;
    }

    private static boolean hasOnlyNumbers(Instruction instruction) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            Value operand = instruction.operand(i);
            boolean reinterpreted = operand instanceof ConstantFloat && instruction.is(Opcode.BITCAST);
            if (!(operand instanceof ConstantInt) && !reinterpreted) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasOnlyVectorsOfNumbers(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        boolean exact = opcode.isIntBinary()
                || opcode == Opcode.SHUFFLE_VECTOR
                || opcode == Opcode.BITCAST
                || opcode == Opcode.SEXT
                || opcode == Opcode.ZEXT
                || opcode == Opcode.TRUNC;
        for (int i = 0; exact && i < instruction.operandCount(); i++) {
            exact = instruction.operand(i) instanceof Constant constant && isOfNumbers(constant);
        }
        return exact;
    }

    /**
     * To an expansion, a lane of poison is some bits that it may mask away. The folder would let it spread instead, as
     * from the arm of a select that is not taken. So all but a shuffle are folded with zeros there.
     */
    private static Constant[] operandsWithoutHoles(Instruction instruction) {
        Constant[] operands = new Constant[instruction.operandCount()];
        for (int i = 0; i < operands.length; i++) {
            Constant operand = (Constant) instruction.operand(i);
            operands[i] = instruction.is(Opcode.SHUFFLE_VECTOR) ? operand : withoutHoles(operand);
        }
        return operands;
    }

    private static Constant withoutHoles(Constant constant) {
        if (constant instanceof ConstantAggregate) {
            return Constants.aggregate(
                    constant.type(),
                    constant.operands().stream().map(Identities::withoutHoles).toList());
        }
        return constant.isUndefOrPoison() ? constant.type().zero() : constant;
    }

    /** Whether a constant holds no address and no expression. */
    static boolean isOfNumbers(Constant constant) {
        return (constant.type().isVector() && !(constant instanceof ConstantExpr))
                ? constant.operands().stream().allMatch(Registers::isNumber)
                : Registers.isNumber(constant);
    }

    private static @Nullable Value withConstantRight(Opcode opcode, Value left, Value right) {
        if (!(right instanceof Constant constant) || !(constant.splatValue() instanceof ConstantInt number)) {
            return null;
        }
        return switch (opcode) {
            case ADD, SUB, XOR, SHL, LSHR, ASHR -> number.isZero() ? left : null;
            case OR -> number.isZero() ? left : number.isAllOnes() ? right : null;
            case AND -> number.isZero() ? right : number.isAllOnes() ? left : null;
            case MUL -> number.isZero() ? right : number.isOne() ? left : null;
            default -> null;
        };
    }

    /** The value before a cast that this one reverses. */
    private static @Nullable Value undone(Instruction cast) {
        if (!(cast.operand(0) instanceof Instruction inner) || !inner.opcode().isCast()) {
            return null;
        }
        boolean reverses =
                cast.is(Opcode.BITCAST) ? inner.is(Opcode.BITCAST) : inner.is(Opcode.ZEXT) || inner.is(Opcode.SEXT);
        return reverses && inner.operand(0).type() == cast.type() ? inner.operand(0) : null;
    }

    static boolean isZero(Value value) {
        return value instanceof Constant constant && constant.isZero();
    }
}
