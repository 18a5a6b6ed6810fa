package dev.irmill.opt.peephole.condition;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Implication;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.arithmetic.IntrinsicRewrites;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** Simplifies an operand that matters only when a condition has a given value: a select's arm, or half of an and. */
public final class GuardedOperands {
    private static final int MAX_DEPTH = 2;

    private final Value condition;
    private final boolean truth;
    private final Rewriter rewriter;

    /** Whether the user ignores the operand otherwise, poison too. A bitwise and does not. */
    private final boolean shielded;

    private GuardedOperands(Value condition, boolean truth, boolean shielded, Rewriter rewriter) {
        this.condition = condition;
        this.truth = truth;
        this.shielded = shielded;
        this.rewriter = rewriter;
    }

    public static @Nullable Value combine(Instruction user, Rewriter rewriter) {
        boolean select = user.opcode() == Opcode.SELECT;
        for (int i = 0; i < 2 && (select || (Forms.isBoolean(user) && user.opcode() != Opcode.XOR)); i++) {
            GuardedOperands guard = select
                    ? new GuardedOperands(user.operand(0), i == 0, true, rewriter)
                    : new GuardedOperands(user.operand(1 - i), user.opcode() == Opcode.AND, false, rewriter);
            if (guard.reduceOperand(user, select ? i + 1 : i, 0)) {
                return rewriter.fired(Rewrite.OPERAND_UNDER_CONDITION, user);
            }
        }
        return null;
    }

    private boolean reduceOperand(Instruction user, int index, int depth) {
        Value operand = user.operand(index);
        Value reduced = decided(operand);
        if (reduced == null && depth < MAX_DEPTH && operand instanceof Instruction inner && canChange(inner)) {
            for (int i = 0; i < inner.operandCount() && reduced == null; i++) {
                reduced = reduceOperand(inner, i, depth + 1) ? inner : null;
            }
        }
        if (reduced != null) {
            user.clearFlags(Flags.DISJOINT);
            rewriter.setOperand(user, index, reduced);
        }
        return reduced != null;
    }

    private boolean canChange(Instruction inner) {
        if (!inner.hasOneUse() || !shielded) {
            return inner.hasOneUse() && inner.opcode().isBitwise();
        }
        return Forms.isLanewise(inner)
                && inner.opcode() != Opcode.CALL
                && !inner.opcode().isDivision();
    }

    private @Nullable Value decided(Value value) {
        if (value instanceof Constant) {
            return null;
        }
        Constant known = implied(value).toConstant(value.type());
        if (known != null || !shielded || !(value instanceof Instruction choice)) {
            return known;
        }
        if (choice.opcode() == Opcode.SELECT) {
            Truth taken = implied(choice.operand(0));
            return taken.isKnown() ? choice.operand(taken == Truth.TRUE ? 1 : 2) : null;
        }
        Predicate wins = IntrinsicRewrites.winsBy(choice.intrinsic());
        for (int i = 0; i < 2 && wins != null; i++) {
            if (implied(Instructions.compare(wins, choice.operand(i), choice.operand(1 - i))) == Truth.TRUE) {
                return choice.operand(i);
            }
        }
        return null;
    }

    private Truth implied(Value question) {
        return Implication.of(condition, truth, question, rewriter.facts());
    }
}
