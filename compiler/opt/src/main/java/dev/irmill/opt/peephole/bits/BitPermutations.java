package dev.irmill.opt.peephole.bits;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Recognizes a byte swap or a bit reversal in any arrangement of shifts, masks and ors, by tracing each result bit. */
public final class BitPermutations {
    private static final int CLEAR = -1;
    private static final int UNKNOWN = -2;
    private static final int MAX_STEPS_PER_BIT = 200;

    private @Nullable Value source;
    private int steps;

    private BitPermutations() {}

    public static @Nullable Value combine(Instruction root, Rewriter rewriter) {
        int width = root.type().scalarBits();
        if (width < Byte.SIZE || width > Long.SIZE || !moves(root.operand(0)) || !moves(root.operand(1))) {
            return null;
        }
        // The bit that ends up lowest tells which permutation it can be, and of how many bits.
        BitPermutations tracer = new BitPermutations();
        int lowest = tracer.trace(root, 0);
        boolean bytes = lowest % Short.SIZE == Byte.SIZE;
        int length = bytes ? lowest + Byte.SIZE : lowest + 1;
        if (lowest < Byte.SIZE - 1 || length > width || !tracer.isPermutation(root, length, bytes)) {
            return null;
        }
        Value source = Objects.requireNonNull(tracer.source);
        if (root.opcode() == Opcode.CALL && source == root.operand(0) && !(bytes && length == width)) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        Value part =
                builder.resize(source, root.type().withScalar(builder.types().integer(length)), false);
        Value permuted = builder.intrinsic(bytes ? Intrinsic.BSWAP : Intrinsic.BITREVERSE, part);
        return rewriter.fired(
                bytes ? Rewrite.BSWAP_IDIOM : Rewrite.BITREVERSE_IDIOM, builder.resize(permuted, root.type(), false));
    }

    private static boolean moves(Value value) {
        return !(value instanceof Constant) && !value.is(Opcode.LOAD) && !value.is(Opcode.PHI);
    }

    private boolean isPermutation(Instruction root, int length, boolean bytes) {
        for (int bit = 1; bit < root.type().scalarBits(); bit++) {
            int expected = bytes ? length - Byte.SIZE - (bit & -Byte.SIZE) + bit % Byte.SIZE : length - 1 - bit;
            steps = 0;
            if (trace(root, bit) != (bit < length ? expected : CLEAR)) {
                return false;
            }
        }
        return true;
    }

    /** The bit of the one source that arrives at this bit of a value. */
    private int trace(Value value, int bit) {
        int width = value.type().scalarBits();
        if (bit < 0 || bit >= width) {
            return CLEAR;
        }
        if (++steps > MAX_STEPS_PER_BIT) {
            return UNKNOWN;
        }
        if (value instanceof Instruction step && value != source && width <= Long.SIZE) {
            Opcode opcode = step.opcode();
            int amount = opcode.isShift() ? Forms.shiftAmount(step) : -1;
            ConstantInt mask = opcode == Opcode.AND ? Forms.number(step.operand(1)) : null;
            if (opcode == Opcode.OR && !(step.operand(1) instanceof Constant)) {
                int left = trace(step.operand(0), bit);
                int right = left == UNKNOWN ? UNKNOWN : trace(step.operand(1), bit);
                if (left == CLEAR) {
                    return right;
                }
                return right == CLEAR ? left : UNKNOWN;
            } else if (amount >= 0 && (opcode != Opcode.ASHR || bit + amount < width)) {
                return trace(step.operand(0), opcode == Opcode.SHL ? bit - amount : bit + amount);
            } else if (mask != null) {
                return ((mask.signed() >> bit) & 1) == 0 ? CLEAR : trace(step.operand(0), bit);
            } else if (opcode == Opcode.ZEXT || opcode == Opcode.TRUNC) {
                return trace(step.operand(0), bit);
            } else if (opcode == Opcode.CALL) {
                return traceCall(step, bit, width);
            }
        }
        return arrive(value, bit);
    }

    private int traceCall(Instruction call, int bit, int width) {
        Intrinsic intrinsic = call.intrinsic();
        if (intrinsic == Intrinsic.BSWAP) {
            return trace(call.operand(0), width - Byte.SIZE - (bit & -Byte.SIZE) + bit % Byte.SIZE);
        }
        ConstantInt amount = intrinsic == Intrinsic.FSHL ? Forms.number(call.operand(2)) : null;
        if (amount == null) {
            return arrive(call, bit);
        }
        int from = bit - (int) Long.remainderUnsigned(amount.unsigned(), width);
        return from >= 0 ? trace(call.operand(0), from) : trace(call.operand(1), from + width);
    }

    private int arrive(Value value, int bit) {
        if (source == null) {
            source = value;
        }
        return source == value ? bit : UNKNOWN;
    }
}
