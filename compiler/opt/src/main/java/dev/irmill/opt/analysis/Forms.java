package dev.irmill.opt.analysis;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantSplat;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Recognizes the small forms that analyses and hand-written rewrites look for. A splat counts as its lane. */
public final class Forms {
    private Forms() {}

    /** The value as an instruction with this opcode. */
    public static @Nullable Instruction as(Value value, Opcode opcode) {
        return value instanceof Instruction instruction && instruction.opcode() == opcode ? instruction : null;
    }

    /** The value as an instruction with this opcode and a single use. */
    public static @Nullable Instruction sole(Value value, Opcode opcode) {
        Instruction instruction = as(value, opcode);
        return instruction != null && instruction.hasOneUse() ? instruction : null;
    }

    /** The value as a call of this intrinsic. */
    public static @Nullable Instruction call(Value value, Intrinsic intrinsic) {
        Instruction call = as(value, Opcode.CALL);
        return call != null && call.intrinsic() == intrinsic ? call : null;
    }

    public static boolean hasOneUse(Value value) {
        return value instanceof Instruction instruction && instruction.hasOneUse();
    }

    /** An integer constant of any width. */
    public static @Nullable ConstantInt integer(Value value) {
        if (value instanceof ConstantInt number) {
            return number;
        }
        boolean vector = value instanceof Constant && value.type().isVector();
        return vector && ((Constant) value).splatValue() instanceof ConstantInt lane ? lane : null;
    }

    /** An integer constant of at most 64 bits. */
    public static @Nullable ConstantInt number(Value value) {
        ConstantInt number = integer(value);
        return number != null && number.width() <= Long.SIZE ? number : null;
    }

    /** The constant amount of a shift; -1 if it is unknown or not below the width. */
    public static int shiftAmount(Instruction shift) {
        ConstantInt amount = integer(shift.operand(1));
        boolean valid = amount != null && amount.fitsLong() && Bits.below(amount.unsigned(), amount.width());
        return amount != null && valid ? (int) amount.unsigned() : -1;
    }

    /** Whether this is a constant whose every lane is a number, so that operations on it fold. */
    public static boolean isImmediate(Value value) {
        if (value instanceof ConstantAggregate || value instanceof ConstantSplat) {
            for (Constant lane : ((Constant) value).operands()) {
                if (!(lane instanceof ConstantInt || lane instanceof ConstantFloat || lane.isUndefOrPoison())) {
                    return false;
                }
            }
            return true;
        }
        return value instanceof ConstantInt || value instanceof ConstantFloat || value instanceof ConstantZero;
    }

    public static boolean isZero(Value value) {
        return value instanceof Constant constant && constant.isZero();
    }

    public static boolean isOne(Value value) {
        ConstantInt number = integer(value);
        return number != null && number.isOne();
    }

    public static boolean isAllOnes(Value value) {
        ConstantInt number = integer(value);
        return number != null && number.isAllOnes();
    }

    public static boolean isUndefOrPoison(Value value) {
        return value instanceof Undef || value instanceof Poison;
    }

    public static boolean isBoolean(Value value) {
        return value.type().scalarBits() == 1;
    }

    /** The {@code x} of {@code xor x, -1}. */
    public static @Nullable Value notOperand(Value value) {
        Instruction xor = as(value, Opcode.XOR);
        return xor != null && isAllOnes(xor.operand(1)) ? xor.operand(0) : null;
    }

    /** The {@code x} of {@code sub 0, x}. */
    public static @Nullable Value negatedOperand(Value value) {
        Instruction sub = as(value, Opcode.SUB);
        return sub != null && isZero(sub.operand(0)) ? sub.operand(1) : null;
    }

    /**
     * The second operand of a conjunction or disjunction of booleans, whose first is operand 0. Both the bitwise form
     * and the short-circuit one count: {@code select a, b, false} and {@code select a, true, b}.
     */
    public static @Nullable Value secondOfLogic(Instruction logic, boolean conjunction) {
        if (!isBoolean(logic)) {
            return null;
        }
        if (logic.opcode() == (conjunction ? Opcode.AND : Opcode.OR)) {
            return logic.operand(1);
        }
        if (logic.opcode() != Opcode.SELECT || logic.operand(0).type() != logic.type()) {
            return null;
        }
        if (conjunction) {
            return isZero(logic.operand(2)) ? logic.operand(1) : null;
        }
        return isAllOnes(logic.operand(1)) ? logic.operand(2) : null;
    }

    /** The other operand of a binary instruction that has this one on either side. */
    public static @Nullable Value otherOperand(Instruction binary, Value one) {
        if (binary.operand(0) == one) {
            return binary.operand(1);
        }
        return binary.operand(1) == one ? binary.operand(0) : null;
    }

    /** The number of operands that are data: for a call, its arguments. */
    public static int inputCount(Instruction instruction) {
        return instruction.opcode().isCall() ? instruction.argumentCount() : instruction.operandCount();
    }

    /** Whether the first two operands can change places. */
    public static boolean isCommutative(Instruction instruction) {
        if (instruction.opcode() == Opcode.CALL) {
            return instruction.intrinsic().has(IntrinsicTrait.COMMUTES);
        }
        return instruction.opcode().isCommutative();
    }

    /** Whether this calls an intrinsic on integers that works lane by lane, and is poison if any operand is. */
    public static boolean isIntegerIntrinsic(Instruction instruction) {
        return instruction.opcode() == Opcode.CALL && instruction.intrinsic().has(IntrinsicTrait.INTEGER);
    }

    /** Whether each lane of the result depends only on the same lane of each vector operand. */
    public static boolean isLanewise(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.BITCAST) {
            return instruction.type().elementCount()
                    == instruction.operand(0).type().elementCount();
        }
        return opcode.isBinary()
                || opcode.isCast()
                || opcode.isCompare()
                || opcode == Opcode.FNEG
                || opcode == Opcode.SELECT
                || (isIntegerIntrinsic(instruction) && !instruction.type().isAggregate());
    }
}
