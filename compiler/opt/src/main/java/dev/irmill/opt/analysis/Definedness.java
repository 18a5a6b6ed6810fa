package dev.irmill.opt.analysis;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Value;
import java.util.List;

/** Which values cannot be poison or undef, and how poison spreads. */
public final class Definedness {
    private static final int MAX_DEPTH = 4;
    private static final int MAX_OPERANDS = 4;

    private Definedness() {}

    /** Whether the value is neither poison nor undef, in any part. */
    public static boolean isWellDefined(Value value) {
        return isFreeOf(value, true, true, 0);
    }

    public static boolean isNeverPoison(Value value) {
        return isFreeOf(value, true, false, 0);
    }

    /** Whether all uses of the value see the same bits. It may be poison. */
    public static boolean isNeverUndef(Value value) {
        return isFreeOf(value, false, true, 0);
    }

    private static boolean isFreeOf(Value value, boolean poison, boolean undef, int depth) {
        if (value instanceof Argument argument) {
            return promisesDefined(argument.attributes());
        }
        if (value instanceof Constant constant) {
            return isConstantFreeOf(constant, poison, undef, depth);
        }
        if (!(value instanceof Instruction instruction)) {
            return false;
        }
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.FREEZE || opcode == Opcode.ALLOCA) {
            return true;
        }
        if (opcode == Opcode.LOAD) {
            return instruction.metadata().has("noundef");
        }
        if (opcode.isCall()
                && promisesDefined(instruction.callSite().attributes().result())) {
            return true;
        }
        boolean computed = opcode.isPure() || opcode == Opcode.PHI || Forms.isIntegerIntrinsic(instruction);
        int count = Forms.inputCount(instruction);
        if (!computed || depth >= MAX_DEPTH || count > MAX_OPERANDS || (poison && mayCreatePoison(instruction))) {
            return false;
        }
        // The mask of a shuffle is no input: its undef lanes give poison.
        int inputs = opcode == Opcode.SHUFFLE_VECTOR ? 2 : count;
        for (int i = 0; i < inputs; i++) {
            if (!isFreeOf(instruction.operand(i), poison, undef, depth + 1)) {
                return false;
            }
        }
        return true;
    }

    private static boolean promisesDefined(AttributeSet attributes) {
        return attributes.has(Attr.NOUNDEF) || attributes.has(Attr.DEREFERENCEABLE);
    }

    private static boolean isConstantFreeOf(Constant constant, boolean poison, boolean undef, int depth) {
        if (constant.isUndefOrPoison()) {
            return constant instanceof Poison ? !poison : !undef;
        }
        if (poison && constant instanceof ConstantExpr expression && expression.flags() != 0) {
            return false;
        }
        List<Constant> parts = constant.operands();
        for (int i = 0; i < parts.size(); i++) {
            if (depth > MAX_DEPTH || !isConstantFreeOf(parts.get(i), poison, undef, depth + 1)) {
                return false;
            }
        }
        return true;
    }

    /** Whether the instruction can give poison when no operand is. */
    public static boolean mayCreatePoison(Instruction instruction) {
        return (instruction.flags() & Flags.POISON_GENERATING) != 0 || mayCreatePoisonWithoutFlags(instruction);
    }

    /** The same question, for the instruction stripped of its flags. */
    public static boolean mayCreatePoisonWithoutFlags(Instruction instruction) {
        return switch (instruction.opcode()) {
            case SHL, LSHR, ASHR -> Forms.shiftAmount(instruction) < 0;
            case FPTOSI, FPTOUI, ADDRSPACECAST -> true;
            case EXTRACT_ELEMENT -> !isLane(instruction.operand(1), instruction.operand(0));
            case INSERT_ELEMENT -> !isLane(instruction.operand(2), instruction.operand(0));
            case SHUFFLE_VECTOR -> !isWellDefined(instruction.operand(2));
            case CALL -> callMayCreatePoison(instruction);
            case PHI -> false;
            default -> !instruction.opcode().isPure();
        };
    }

    private static boolean isLane(Value index, Value vector) {
        ConstantInt lane = Forms.number(index);
        return lane != null && Bits.below(lane.unsigned(), vector.type().elementCount());
    }

    private static boolean callMayCreatePoison(Instruction call) {
        Attributes attributes = call.callSite().attributes();
        boolean promises = !attributes.result().isEmpty()
                || !attributes.parameters().isEmpty()
                || !call.metadata().isEmpty();
        if (promises || !Forms.isIntegerIntrinsic(call)) {
            return true;
        }
        return switch (call.intrinsic()) {
            case ABS, CTLZ, CTTZ -> !Forms.isZero(call.operand(1));
            case SSHL_SAT, USHL_SAT -> true;
            default -> false;
        };
    }

    /** Whether a lane of the result is poison whenever that lane of this operand is. */
    public static boolean propagatesPoison(Instruction instruction, int operand) {
        if (instruction.opcode() == Opcode.SELECT) {
            return operand == 0;
        }
        return instruction.opcode() == Opcode.GEP || Forms.isLanewise(instruction);
    }

    /** Whether the witness is poison in every lane in which the suspect is. */
    public static boolean impliesPoison(Value suspect, Value witness) {
        return impliesPoison(suspect, witness, 0);
    }

    private static boolean impliesPoison(Value suspect, Value witness, int depth) {
        if (flowsInto(suspect, witness, 0) || isNeverPoison(suspect)) {
            return true;
        }
        if (depth >= MAX_DEPTH - 1
                || !(suspect instanceof Instruction instruction)
                || !Forms.isLanewise(instruction)
                || mayCreatePoison(instruction)) {
            return false;
        }
        for (int i = 0; i < Forms.inputCount(instruction); i++) {
            if (!impliesPoison(instruction.operand(i), witness, depth + 1)) {
                return false;
            }
        }
        return true;
    }

    private static boolean flowsInto(Value source, Value result, int depth) {
        if (source == result) {
            return true;
        }
        if (depth < MAX_DEPTH - 1 && result instanceof Instruction user && user.operandCount() <= MAX_OPERANDS) {
            for (int i = 0; i < Forms.inputCount(user); i++) {
                if (propagatesPoison(user, i) && flowsInto(source, user.operand(i), depth + 1)) {
                    return true;
                }
            }
        }
        return false;
    }
}
