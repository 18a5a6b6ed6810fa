package dev.irmill.opt.peephole.arithmetic;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** Pushes a subtraction's minus sign into an expression that can absorb it without growing. */
public final class Negation {
    private static final int MAX_DEPTH = 4;
    private static final int IMPOSSIBLE = -100;

    private Negation() {}

    public static @Nullable Value combine(Instruction sub, Rewriter rewriter) {
        boolean bare = Forms.isZero(sub.operand(0));
        if (sub.operand(1) instanceof Constant || saved(sub.operand(1), 0) < (bare ? 0 : 1)) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        return rewriter.fired(
                Rewrite.SINK_NEGATION, builder.binary(Opcode.ADD, sub.operand(0), negate(sub.operand(1), builder, 0)));
    }

    /** The number of negations that go when the value is negated in place; negative if it cannot be. */
    private static int saved(Value value, int depth) {
        if (!(value instanceof Instruction instruction)) {
            return Forms.isImmediate(value) ? 0 : IMPOSSIBLE;
        }
        if (Forms.negatedOperand(instruction) != null) {
            return instruction.hasOneUse() ? 1 : 0;
        }
        if (!instruction.hasOneUse() || depth >= MAX_DEPTH) {
            return IMPOSSIBLE;
        }
        return switch (instruction.opcode()) {
            case SUB -> 0;
            case ZEXT, SEXT -> Forms.isBoolean(instruction.operand(0)) ? 0 : IMPOSSIBLE;
            case LSHR, ASHR -> Forms.shiftAmount(instruction) == value.type().scalarBits() - 1 ? 0 : IMPOSSIBLE;
            case XOR -> Forms.isAllOnes(instruction.operand(1)) ? 0 : IMPOSSIBLE;
            case ADD, MUL -> Math.max(savedIn(instruction, 0, depth), savedIn(instruction, 1, depth));
            case SDIV -> {
                ConstantInt divisor = Forms.number(instruction.operand(1));
                yield divisor != null && !Bits.isPowerOfTwo(divisor.unsigned()) ? 0 : IMPOSSIBLE;
            }
            case SHL, TRUNC -> savedIn(instruction, 0, depth);
            case SELECT -> savedIn(instruction, 1, depth) + savedIn(instruction, 2, depth);
            default -> IMPOSSIBLE;
        };
    }

    private static int savedIn(Instruction user, int index, int depth) {
        return saved(user.operand(index), depth + 1);
    }

    private static Value negate(Value value, IrBuilder builder, int depth) {
        if (!(value instanceof Instruction instruction) || saved(value, depth) < 0) {
            return builder.negate(value);
        }
        Opcode opcode = instruction.opcode();
        Value left = instruction.operand(0);
        int deeper = depth + 1;
        return switch (opcode) {
            case SUB -> builder.binary(opcode, instruction.operand(1), left);
            case ZEXT, SEXT -> builder.resize(left, value.type(), opcode == Opcode.ZEXT);
            case LSHR, ASHR ->
                builder.binary(opcode == Opcode.LSHR ? Opcode.ASHR : Opcode.LSHR, left, instruction.operand(1));
            case SDIV -> builder.binary(opcode, left, builder.negate(instruction.operand(1)), instruction.flags());
            case XOR -> builder.binary(Opcode.ADD, left, 1);
            case TRUNC -> builder.cast(opcode, negate(left, builder, deeper), value.type());
            case SELECT -> {
                Instruction select = instruction.copy();
                select.setOperand(1, negate(instruction.operand(1), builder, deeper));
                select.setOperand(2, negate(instruction.operand(2), builder, deeper));
                yield builder.emit(select);
            }
            default -> {
                boolean second =
                        opcode != Opcode.SHL && savedIn(instruction, 1, depth) > savedIn(instruction, 0, depth);
                Value negated = negate(instruction.operand(second ? 1 : 0), builder, deeper);
                yield builder.binary(
                        opcode == Opcode.ADD ? Opcode.SUB : opcode, negated, instruction.operand(second ? 0 : 1));
            }
        };
    }
}
