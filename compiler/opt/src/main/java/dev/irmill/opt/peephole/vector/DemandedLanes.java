package dev.irmill.opt.peephole.vector;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** Removes the work on lanes that an extraction, an insertion or a shuffle does not pass on. */
public final class DemandedLanes {
    private static final int MAX_DEPTH = 6;

    private DemandedLanes() {}

    public static @Nullable Value combine(Instruction root, Rewriter rewriter) {
        boolean changed = reduceOperands(root, -1, 0, rewriter);
        return changed ? rewriter.fired(Rewrite.DEMANDED_LANES, root) : null;
    }

    private static boolean reduceOperands(Instruction user, long demanded, int depth, Rewriter rewriter) {
        for (int i = 0; i < (user.opcode() == Opcode.SHUFFLE_VECTOR ? 2 : user.operandCount()); i++) {
            Value operand = user.operand(i);
            if (!Lane.isTraceable(operand.type()) || operand instanceof Poison) {
                continue;
            }
            long all = Bits.mask((int) operand.type().elementCount());
            long wanted = demandedOf(user, i, demanded) & all;
            Value reduced = wanted == all ? null : reduce(operand, wanted, depth, rewriter);
            if (reduced != null) {
                rewriter.setOperand(user, i, reduced);
                return true;
            }
        }
        return false;
    }

    private static @Nullable Value reduce(Value vector, long demanded, int depth, Rewriter rewriter) {
        if (demanded == 0) {
            return vector.type().poison();
        }
        if (!(vector instanceof Instruction instruction)) {
            return null;
        }
        if (instruction.opcode() == Opcode.INSERT_ELEMENT) {
            int index = Lane.indexOf(instruction);
            if (index >= 0 && (demanded & (1L << index)) == 0) {
                return instruction.operand(0);
            }
        }
        for (int i = 0; i < 2 && instruction.opcode() == Opcode.SHUFFLE_VECTOR; i++) {
            if (leavesInPlace(instruction, i, demanded)) {
                return instruction.operand(i);
            }
        }
        boolean changed = instruction.hasOneUse()
                && depth < MAX_DEPTH
                && instruction.opcode().isPure()
                && reduceOperands(instruction, demanded, depth + 1, rewriter);
        return changed ? instruction : null;
    }

    private static boolean leavesInPlace(Instruction shuffle, int operand, long demanded) {
        int count = (int) shuffle.type().elementCount();
        boolean inPlace = shuffle.operand(operand).type() == shuffle.type();
        for (int lane = 0; lane < count && inPlace; lane++) {
            int picked = Lane.picked(shuffle, lane);
            inPlace = (demanded & (1L << lane)) == 0 || picked < 0 || picked == operand * count + lane;
        }
        return inPlace;
    }

    private static long demandedOf(Instruction user, int operand, long demanded) {
        Opcode opcode = user.opcode();
        if (opcode == Opcode.EXTRACT_ELEMENT || opcode == Opcode.INSERT_ELEMENT) {
            int index = Lane.indexOf(user);
            if (index < 0) {
                return -1;
            }
            return opcode == Opcode.EXTRACT_ELEMENT ? 1L << index : demanded & ~(1L << index);
        }
        if (opcode != Opcode.SHUFFLE_VECTOR) {
            // A division needs every lane of both operands, if only to stay defined.
            return Forms.isLanewise(user) && !opcode.isDivision() ? demanded : -1;
        }
        if (!Lane.isTraceable(user.type())) {
            return -1;
        }
        int count = (int) user.operand(0).type().elementCount();
        long wanted = 0;
        for (int lane = 0; lane < user.type().elementCount(); lane++) {
            int picked = Lane.picked(user, lane);
            if ((demanded & (1L << lane)) != 0 && picked >= 0 && picked / count == operand) {
                wanted |= 1L << (picked % count);
            }
        }
        return wanted;
    }
}
