package dev.irmill.opt.peephole.vector;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A shuffle that takes each lane in place from one of two operations with constants is one such operation. */
public final class Blends {
    private Blends() {}

    public static @Nullable Value combine(Instruction shuffle, Rewriter rewriter) {
        if (!isBlend(shuffle)) {
            return null;
        }
        for (int side = 0; side < 2; side++) {
            if (shuffle.operand(side) instanceof Instruction operation
                    && operation.opcode().isIntBinary()) {
                Value blended = blend(shuffle, side, operation, rewriter);
                if (blended != null) {
                    return rewriter.fired(Rewrite.BLEND_CONSTANTS, blended);
                }
            }
        }
        return null;
    }

    private static boolean isBlend(Instruction shuffle) {
        boolean inPlace = Lane.isTraceable(shuffle.type()) && shuffle.operand(0).type() == shuffle.type();
        for (int lane = 0; inPlace && lane < shuffle.type().elementCount(); lane++) {
            int picked = Lane.picked(shuffle, lane);
            inPlace = picked < 0 || picked % shuffle.type().elementCount() == lane;
        }
        return inPlace;
    }

    private static @Nullable Value blend(Instruction shuffle, int side, Instruction operation, Rewriter rewriter) {
        Opcode opcode = operation.opcode();
        int constantAt = operation.operand(1) instanceof Constant ? 1 : 0;
        Value variable = operation.operand(1 - constantAt);
        Value other = shuffle.operand(1 - side);
        Instruction twin = Forms.as(other, opcode);
        Value otherConstant;
        int flags = operation.flags();
        if (other == variable && constantAt == 1 && opcode != Opcode.UREM && opcode != Opcode.SREM) {
            long identity = opcode == Opcode.AND ? -1 : opcode == Opcode.MUL || opcode.isDivision() ? 1 : 0;
            otherConstant = Constants.integer(shuffle.type(), identity);
        } else if (twin != null && twin.operand(1 - constantAt) == variable) {
            otherConstant = twin.operand(constantAt);
            flags &= twin.flags();
        } else {
            return null;
        }
        if (!Forms.isImmediate(operation.operand(constantAt))
                || !Forms.isImmediate(otherConstant)
                || Forms.isBoolean(shuffle)) {
            return null;
        }
        List<Constant> lanes = new ArrayList<>();
        long count = shuffle.type().elementCount();
        for (int lane = 0; lane < count; lane++) {
            int picked = Lane.picked(shuffle, lane);
            Value from = picked >= 0 && picked / count != side ? otherConstant : operation.operand(constantAt);
            lanes.add(Objects.requireNonNull(((Constant) from).element(lane)));
        }
        Instruction merged = operation.copy();
        merged.setFlags(flags);
        merged.setOperand(constantAt, Constants.aggregate(shuffle.type(), lanes));
        return rewriter.builder().emit(merged);
    }
}
