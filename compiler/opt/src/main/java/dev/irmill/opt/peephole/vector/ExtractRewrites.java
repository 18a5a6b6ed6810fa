package dev.irmill.opt.peephole.vector;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import org.jspecify.annotations.Nullable;

/** Takes a lane from where it is made, or computes just that lane. */
public final class ExtractRewrites {
    private static final int MAX_DEPTH = 3;

    private ExtractRewrites() {}

    public static @Nullable Value simplify(Instruction extract, Simplifier simplifier) {
        Value vector = extract.operand(0);
        int index = Lane.indexOf(extract);
        if (index >= 0) {
            Lane lane = Lane.trace(vector, index);
            return lane.isScalar() ? simplifier.fired(Rewrite.EXTRACT_KNOWN_LANE, lane.source()) : null;
        }
        if (extract.operand(1) instanceof ConstantInt && !vector.type().isScalable()) {
            return simplifier.fired(Rewrite.LANE_OUT_OF_RANGE, extract.type().poison());
        }
        Instruction insert = Forms.as(vector, Opcode.INSERT_ELEMENT);
        if (insert != null && insert.operand(2) == extract.operand(1)) {
            return simplifier.fired(Rewrite.EXTRACT_KNOWN_LANE, insert.operand(1));
        }
        Instruction splat = Forms.as(vector, Opcode.SHUFFLE_VECTOR);
        Lane lane = splat != null && Forms.isZero(splat.operand(2)) ? Lane.trace(splat, 0) : null;
        if (lane != null && lane.isScalar()) {
            return simplifier.fired(Rewrite.EXTRACT_KNOWN_LANE, lane.source());
        }
        return vector instanceof Constant constant
                ? simplifier.fired(Rewrite.EXTRACT_KNOWN_LANE, constant.splatValue())
                : null;
    }

    public static @Nullable Value combine(Instruction extract, Rewriter rewriter) {
        int index = Lane.indexOf(extract);
        if (index < 0) {
            return null;
        }
        Value vector = extract.operand(0);
        Lane lane = Lane.trace(vector, index);
        if (lane.source() != vector || (isScalarizable(vector, 0) && extractionsFor(vector, index, 0) <= 1)) {
            return rewriter.fired(Rewrite.EXTRACT_AT_SOURCE, scalar(vector, index, 0, rewriter.builder()));
        }
        return null;
    }

    private static boolean isScalarizable(Value vector, int depth) {
        return depth < MAX_DEPTH
                && vector instanceof Instruction instruction
                && instruction.hasOneUse()
                && instruction.opcode() != Opcode.CALL
                && Forms.isLanewise(instruction)
                && (instruction.opcode() != Opcode.BITCAST
                        || instruction.operand(0).type().isVector());
    }

    /** The extractions that are left when the lane is computed as a scalar. */
    private static int extractionsFor(Value vector, int index, int depth) {
        if (!vector.type().isVector() || Lane.trace(vector, index).isScalar()) {
            return 0;
        }
        if (!isScalarizable(vector, depth)) {
            return 1;
        }
        Instruction instruction = (Instruction) vector;
        int count = 0;
        for (int i = 0; i < instruction.operandCount(); i++) {
            count += extractionsFor(instruction.operand(i), index, depth + 1);
        }
        return count;
    }

    private static Value scalar(Value vector, int index, int depth, IrBuilder builder) {
        if (!vector.type().isVector()) {
            return vector;
        }
        if (!isScalarizable(vector, depth)) {
            Lane lane = Lane.trace(vector, index);
            return lane.isScalar() ? lane.source() : builder.extractElement(lane.source(), lane.index());
        }
        Instruction instruction = (Instruction) vector;
        Instruction narrow = instruction.copyWithType(vector.type().scalar());
        for (int i = 0; i < instruction.operandCount(); i++) {
            narrow.setOperand(i, scalar(instruction.operand(i), index, depth + 1, builder));
        }
        return builder.emit(narrow);
    }
}
