package dev.irmill.opt.peephole.rewriter;

import dev.irmill.ir.Attributes;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import org.jspecify.annotations.Nullable;

/** Evaluates an expression under the assumption that one of its values equals another. */
public final class Substitution {
    private static final int MAX_DEPTH = 3;

    private final Value from;
    private final Value to;
    private final Simplifier simplifier;

    /** Both values are taken to be equal, and so not poison. */
    public Substitution(Value from, Value to, Simplifier simplifier) {
        this.from = from;
        this.to = to;
        this.simplifier = simplifier;
    }

    /**
     * An existing value that is then at least as defined as the expression; the expression itself if none is simpler.
     */
    public Value refined(Value expression) {
        return substitute(expression, false, 0);
    }

    /** An existing value that is then exactly as defined as the expression, so that either can replace the other. */
    public Value exact(Value expression) {
        return substitute(expression, true, 0);
    }

    private Value substitute(Value value, boolean exact, int depth) {
        if (value == from) {
            return to;
        }
        if (depth >= MAX_DEPTH || !(value instanceof Instruction instruction) || !isTransparent(instruction)) {
            return value;
        }
        Instruction imagined = null;
        for (int i = 0; i < Forms.inputCount(instruction); i++) {
            Value operand = substitute(instruction.operand(i), exact, depth + 1);
            if (operand != instruction.operand(i)) {
                imagined = imagined == null ? instruction.copy() : imagined;
                imagined.setOperand(i, operand);
            }
        }
        if (imagined == null) {
            return value;
        }
        Value result = exact ? evaluateExactly(imagined, instruction) : simplifier.imagine(imagined);
        return result == null ? value : result;
    }

    private boolean isTransparent(Instruction instruction) {
        if (instruction.opcode() == Opcode.EXTRACT_VALUE || Forms.isIntegerIntrinsic(instruction)) {
            return !from.type().isVector() || Forms.isLanewise(instruction);
        }
        return Forms.isLanewise(instruction)
                && instruction.type().isVector() == from.type().isVector();
    }

    private @Nullable Value evaluateExactly(Instruction imagined, Instruction original) {
        boolean allDefined = true;
        for (int i = 0; i < Forms.inputCount(imagined); i++) {
            allDefined &= Forms.isImmediate(imagined.operand(i)) && Definedness.isWellDefined(imagined.operand(i));
        }
        Opcode opcode = imagined.opcode();
        if (allDefined) {
            boolean onIntegers = imagined.type().scalar().isInt()
                    && imagined.operand(0).type().scalar().isInt();
            boolean promises = opcode == Opcode.CALL
                    && (!imagined.callSite().attributes().equals(Attributes.EMPTY)
                            || !imagined.metadata().isEmpty());
            return onIntegers && !promises ? ConstantFolder.foldExactly(imagined, simplifier.layout()) : null;
        }
        if (opcode == Opcode.SELECT && imagined.flags() == 0 && imagined.operand(0) instanceof ConstantInt condition) {
            return imagined.operand(condition.isZero() ? 2 : 1);
        }
        if (!opcode.isIntBinary()) {
            return null;
        }
        Value left = imagined.operand(0);
        Value right = imagined.operand(1);
        if (isIdentity(opcode, right)) {
            return left;
        }
        if (opcode.isCommutative() && isIdentity(opcode, left)) {
            return right;
        }
        if (left == right && left == to && !imagined.has(Flags.DISJOINT)) {
            return switch (opcode) {
                case AND, OR -> left;
                case SUB, XOR -> left.type().zero();
                default -> null;
            };
        }
        Value absorbing = absorbs(opcode, left) ? left : right;
        return absorbs(opcode, absorbing) && Definedness.impliesPoison(original, from) ? absorbing : null;
    }

    /** Whether {@code x op value} is {@code x}. */
    static boolean isIdentity(Opcode opcode, Value value) {
        return switch (opcode) {
            case ADD, SUB, OR, XOR, SHL, LSHR, ASHR -> Forms.isZero(value);
            case MUL, UDIV -> Forms.isOne(value) && !Forms.isBoolean(value);
            case AND -> Forms.isAllOnes(value);
            default -> false;
        };
    }

    private static boolean absorbs(Opcode opcode, Value value) {
        return opcode == Opcode.OR
                ? Forms.isAllOnes(value)
                : (opcode == Opcode.AND || opcode == Opcode.MUL) && Forms.isZero(value);
    }
}
