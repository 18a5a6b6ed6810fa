package dev.irmill.opt.peephole.bits;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** Pushes a not into an expression that can absorb it without growing. */
public final class Inversion {
    private static final int MAX_DEPTH = 4;
    private static final int IMPOSSIBLE = -100;

    private Inversion() {}

    public static @Nullable Value combine(Instruction root, Rewriter rewriter) {
        Value left = root.operand(0);
        Value right = root.operand(1);
        if (root.opcode() == Opcode.XOR && Forms.isAllOnes(right)) {
            return isFree(left) ? rewriter.fired(Rewrite.SINK_NOT, invert(left, rewriter.builder())) : null;
        }
        if (!left.type().scalar().isInt() || saved(left, 0) + saved(right, 0) <= 0) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        Value first = invert(left, builder);
        Value second = invert(right, builder);
        Value result = switch (root.opcode()) {
            case ICMP -> builder.compare(root.predicate().swapped(), first, second);
            case SUB -> builder.binary(Opcode.SUB, second, first);
            default -> builder.binary(Opcode.XOR, first, second);
        };
        return rewriter.fired(Rewrite.INVERT_BOTH_OPERANDS, result);
    }

    public static boolean isFree(Value value) {
        return saved(value, 0) >= 0;
    }

    /** The number of nots that go when the value is inverted in place; negative if it cannot be. */
    private static int saved(Value value, int depth) {
        if (!(value instanceof Instruction instruction)) {
            return Forms.isImmediate(value) ? 0 : IMPOSSIBLE;
        }
        if (Forms.notOperand(instruction) != null) {
            return instruction.hasOneUse() ? 1 : 0;
        }
        if (!instruction.hasOneUse() || depth >= MAX_DEPTH) {
            return IMPOSSIBLE;
        }
        return switch (instruction.opcode()) {
            case ICMP, FCMP -> 0;
            case ADD, XOR -> Math.max(savedIn(instruction, 0, depth), savedIn(instruction, 1, depth));
            case SUB, SEXT, TRUNC -> savedIn(instruction, 0, depth);
            case ASHR -> instruction.operand(0) instanceof Constant ? IMPOSSIBLE : savedIn(instruction, 0, depth);
            case AND, OR -> savedIn(instruction, 0, depth) + savedIn(instruction, 1, depth);
            case SELECT -> savedIn(instruction, 1, depth) + savedIn(instruction, 2, depth);
            case CALL ->
                opposite(instruction.intrinsic()) == Intrinsic.NONE
                        ? IMPOSSIBLE
                        : savedIn(instruction, 0, depth) + savedIn(instruction, 1, depth);
            default -> IMPOSSIBLE;
        };
    }

    private static int savedIn(Instruction user, int index, int depth) {
        return saved(user.operand(index), depth + 1);
    }

    private static Intrinsic opposite(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case UMIN -> Intrinsic.UMAX;
            case UMAX -> Intrinsic.UMIN;
            case SMIN -> Intrinsic.SMAX;
            case SMAX -> Intrinsic.SMIN;
            default -> Intrinsic.NONE;
        };
    }

    /** The complement of a value for which that {@link #isFree is free}. */
    public static Value invert(Value value, IrBuilder builder) {
        return invert(value, builder, 0);
    }

    private static Value invert(Value value, IrBuilder builder, int depth) {
        if (!(value instanceof Instruction instruction) || Forms.notOperand(value) != null || saved(value, depth) < 0) {
            return builder.not(value);
        }
        Opcode opcode = instruction.opcode();
        Value left = instruction.operand(0);
        int deeper = depth + 1;
        return switch (opcode) {
            case ICMP, FCMP -> {
                Instruction inverse = instruction.copy();
                inverse.setPredicate(instruction.predicate().inverse());
                yield builder.emit(inverse);
            }
            case ADD, XOR, SUB, ASHR -> {
                boolean second =
                        opcode.isCommutative() && savedIn(instruction, 1, depth) > savedIn(instruction, 0, depth);
                Value inverted = invert(instruction.operand(second ? 1 : 0), builder, deeper);
                Opcode dual = opcode == Opcode.ADD ? Opcode.SUB : opcode == Opcode.SUB ? Opcode.ADD : opcode;
                yield builder.binary(dual, inverted, instruction.operand(second ? 0 : 1));
            }
            case SEXT, TRUNC -> builder.cast(opcode, invert(left, builder, deeper), value.type());
            case SELECT -> {
                Instruction select = instruction.copy();
                select.setOperand(1, invert(instruction.operand(1), builder, deeper));
                select.setOperand(2, invert(instruction.operand(2), builder, deeper));
                yield builder.emit(select);
            }
            default -> {
                Value first = invert(left, builder, deeper);
                Value second = invert(instruction.operand(1), builder, deeper);
                yield opcode == Opcode.CALL
                        ? builder.intrinsic(opposite(instruction.intrinsic()), first, second)
                        : builder.binary(opcode == Opcode.AND ? Opcode.OR : Opcode.AND, first, second);
            }
        };
    }
}
