package dev.irmill.opt.peephole.bits;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** Computes an expression in the narrow type to which it is truncated, where the casts at its leaves then cancel. */
public final class Resizing {
    private static final int MAX_DEPTH = 5;

    private final Instruction trunc;
    private final Type narrow;
    private final Rewriter rewriter;

    private Resizing(Instruction trunc, Rewriter rewriter) {
        this.trunc = trunc;
        this.narrow = trunc.type();
        this.rewriter = rewriter;
    }

    public static @Nullable Value combine(Instruction trunc, Rewriter rewriter) {
        Value source = trunc.operand(0);
        if (!Forms.hasOneUse(source) || !rewriter.isGoodTypeChange(source.type(), trunc.type())) {
            return null;
        }
        Resizing resizing = new Resizing(trunc, rewriter);
        return resizing.canNarrow(source, 0)
                ? rewriter.fired(Rewrite.NARROW_EXPRESSION, resizing.narrowed(source))
                : null;
    }

    private boolean canNarrow(Value value, int depth) {
        if (!(value instanceof Instruction instruction)) {
            return Forms.isImmediate(value);
        }
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.ZEXT || opcode == Opcode.SEXT || opcode == Opcode.TRUNC) {
            return instruction.hasOneUse() || instruction.operand(0).type() == narrow;
        }
        // From another block the work might move into a loop.
        if (!instruction.hasOneUse()
                || depth >= MAX_DEPTH
                || instruction.block() != trunc.block()
                || !lowBitsSuffice(instruction)) {
            return false;
        }
        int first = opcode == Opcode.SELECT ? 1 : 0;
        return canNarrow(instruction.operand(first), depth + 1) && canNarrow(instruction.operand(first + 1), depth + 1);
    }

    private boolean lowBitsSuffice(Instruction instruction) {
        return switch (instruction.opcode()) {
            case ADD, SUB, MUL, AND, OR, XOR, SELECT -> true;
            case SHL -> isSmallAmount(instruction);
            case LSHR -> isSmallAmount(instruction) && fitsUnsigned(instruction.operand(0));
            case ASHR -> isSmallAmount(instruction) && fitsSigned(instruction.operand(0));
            case UDIV, UREM -> fitsUnsigned(instruction.operand(0)) && fitsUnsigned(instruction.operand(1));
            case CALL ->
                switch (instruction.intrinsic()) {
                    case UMIN, UMAX -> fitsUnsigned(instruction.operand(0)) && fitsUnsigned(instruction.operand(1));
                    case SMIN, SMAX -> fitsSigned(instruction.operand(0)) && fitsSigned(instruction.operand(1));
                    default -> false;
                };
            default -> false;
        };
    }

    private boolean isSmallAmount(Instruction shift) {
        int amount = Forms.shiftAmount(shift);
        return Bits.below(
                amount >= 0 ? amount : rewriter.facts().of(shift.operand(1)).umax(), narrow.scalarBits());
    }

    private boolean fitsUnsigned(Value value) {
        return rewriter.facts().of(value).leadingZeros() >= value.type().scalarBits() - narrow.scalarBits();
    }

    private boolean fitsSigned(Value value) {
        return rewriter.facts().of(value).signBits() > value.type().scalarBits() - narrow.scalarBits();
    }

    private Value narrowed(Value value) {
        IrBuilder builder = rewriter.builder();
        if (!(value instanceof Instruction instruction)) {
            return builder.cast(Opcode.TRUNC, value, narrow);
        }
        Opcode opcode = instruction.opcode();
        if (opcode.isCast()) {
            return builder.resize(instruction.operand(0), narrow, opcode == Opcode.SEXT);
        }
        int first = opcode == Opcode.SELECT ? 1 : 0;
        Value left = narrowed(instruction.operand(first));
        Value right = narrowed(instruction.operand(first + 1));
        return switch (opcode) {
            case SELECT -> builder.select(instruction.operand(0), left, right);
            case CALL -> builder.intrinsic(instruction.intrinsic(), left, right);
            default -> builder.binary(opcode, left, right, instruction.flags() & Flags.EXACT);
        };
    }
}
