package dev.irmill.opt.peephole.control;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Subtree;
import org.jspecify.annotations.Nullable;

/** Phis that repeat another, only feed themselves, restate a branch's condition, or merge equal operations. */
public final class PhiRewrites {
    private static final int MAX_CYCLE = 4;
    private static final int MAX_SIBLINGS = 8;

    private PhiRewrites() {}

    public static @Nullable Value combine(Instruction phi, Rewriter rewriter) {
        if (phi.hasOneUse() && feedsOnly(phi, phi, 0)) {
            return rewriter.fired(Rewrite.PHI_DEAD_CYCLE, phi.type().poison());
        }
        if (takeDecidedArms(phi, rewriter)) {
            return rewriter.fired(Rewrite.PHI_OF_DECIDED_SELECT, phi);
        }
        Instruction twin = earlierTwin(phi);
        if (twin != null) {
            return rewriter.fired(Rewrite.PHI_DUPLICATE, twin);
        }
        Value only = onlyValueOfWeb(phi);
        if (only != null && rewriter.simplifier().isAvailableAbove(only, phi)) {
            return rewriter.fired(Rewrite.PHI_WEB, only);
        }
        Value result = asCondition(phi, rewriter);
        return result != null ? result : sinkOperation(phi, rewriter);
    }

    /** An entry that selects by the very condition that its edge hangs on is one of the two arms. */
    private static boolean takeDecidedArms(Instruction phi, Rewriter rewriter) {
        boolean changed = false;
        for (int i = 0; i < phi.operandCount(); i++) {
            if (phi.operand(i) instanceof Instruction select && select.is(Opcode.SELECT)) {
                Instruction branch = phi.incomingBlock(i).terminator();
                if (branch.is(Opcode.COND_BR)
                        && branch.operand(0) == select.operand(0)
                        && branch.successor(0) != branch.successor(1)) {
                    rewriter.setOperand(phi, i, select.operand(branch.successor(0) == phi.block() ? 1 : 2));
                    changed = true;
                }
            }
        }
        return changed;
    }

    /** Whether the phi's single use is found by going back from a user through values that have no other use. */
    private static boolean feedsOnly(Instruction phi, Instruction user, int depth) {
        for (int i = 0; i < user.operandCount() && i < MAX_SIBLINGS; i++) {
            if (user.operand(i) == phi) {
                return true;
            }
            if (depth < MAX_CYCLE
                    && user.operand(i) instanceof Instruction link
                    && link.hasOneUse()
                    && (link.opcode() == Opcode.PHI
                            || (link.opcode().isPure() && !link.opcode().isDivision()))
                    && feedsOnly(phi, link, depth + 1)) {
                return true;
            }
        }
        return false;
    }

    /** The one value that enters a few phis which otherwise only pass values among themselves. */
    private static @Nullable Value onlyValueOfWeb(Instruction start) {
        if (start.operandCount() != 2
                || start.operand(0).is(Opcode.PHI) == start.operand(1).is(Opcode.PHI)) {
            return null;
        }
        Value only = start.operand(start.operand(0).is(Opcode.PHI) ? 1 : 0);
        Subtree web = new Subtree();
        web.add(start);
        for (int next = 0; next < web.size(); next++) {
            Instruction phi = web.get(next);
            for (int i = 0; i < phi.operandCount(); i++) {
                Instruction member = Forms.as(phi.operand(i), Opcode.PHI);
                if (phi.operand(i) != only && (member == null || i >= MAX_SIBLINGS || !web.add(member))) {
                    return null;
                }
            }
        }
        return only;
    }

    private static @Nullable Instruction earlierTwin(Instruction phi) {
        Instruction other = phi.previous();
        for (int seen = 0; other != null && seen < MAX_SIBLINGS; seen++) {
            if (other.type() == phi.type() && other.flags() == phi.flags() && haveSameInputs(phi, other)) {
                return other;
            }
            other = other.previous();
        }
        return null;
    }

    private static boolean haveSameInputs(Instruction phi, Instruction other) {
        for (int i = 0; i < phi.operandCount(); i++) {
            Block source = phi.incomingBlock(i);
            boolean aligned = other.incomingBlock(i) == source;
            if (!aligned && phi.operandCount() > MAX_SIBLINGS) {
                return false;
            }
            if (phi.operand(i) != (aligned ? other.operand(i) : other.incomingValue(source))) {
                return false;
            }
        }
        return true;
    }

    /** A phi that is true on one side of the dominating branch and false on the other is that branch's condition. */
    private static @Nullable Value asCondition(Instruction phi, Rewriter rewriter) {
        Block above = phi.type().isInt(1) ? rewriter.dominators().idom(phi.block()) : null;
        if (above == null || above.terminator().opcode() != Opcode.COND_BR || !canCompute(phi)) {
            return null;
        }
        boolean same = true;
        boolean opposite = true;
        for (int i = 0; i < phi.operandCount(); i++) {
            boolean onTrueSide = comesThrough(above, 0, phi, i, rewriter.dominators());
            if (!(phi.operand(i) instanceof ConstantInt input)
                    || onTrueSide == comesThrough(above, 1, phi, i, rewriter.dominators())) {
                return null;
            }
            same &= input.isZero() != onTrueSide;
            opposite &= input.isZero() == onTrueSide;
        }
        Value condition = above.terminator().operand(0);
        if (same) {
            return rewriter.fired(Rewrite.PHI_OF_CONDITION, condition);
        }
        Instruction position = phi.block().insertionPoint();
        return opposite
                ? rewriter.fired(
                        Rewrite.PHI_OF_CONDITION,
                        rewriter.builderBefore(position).not(condition))
                : null;
    }

    private static boolean comesThrough(Block above, int side, Instruction phi, int input, Dominators dominators) {
        Block source = phi.incomingBlock(input);
        Block target = above.successor(side);
        if (source == above) {
            return target == phi.block();
        }
        return target.predecessorCount() == 1 && dominators.dominates(target, source);
    }

    private static boolean canCompute(Instruction phi) {
        return phi.block().firstNonPhi().opcode() != Opcode.CATCH_SWITCH;
    }

    /** {@code phi(f(a, k), f(b, k))} becomes {@code f(phi(a, b), k)}. */
    private static @Nullable Value sinkOperation(Instruction phi, Rewriter rewriter) {
        if (phi.operandCount() < 2 || !(phi.operand(0) instanceof Instruction first) || !isSinkable(first)) {
            return null;
        }
        int differing = -1;
        int flags = first.flags();
        for (int i = 0; i < phi.operandCount(); i++) {
            if (!(phi.operand(i) instanceof Instruction input) || !input.hasOneUse() || !input.isSameOperation(first)) {
                return null;
            }
            flags &= input.flags();
            for (int j = 0; j < input.operandCount(); j++) {
                if (input.operand(j) != first.operand(j)) {
                    if ((differing >= 0 && differing != j) || !canMerge(input, first, j)) {
                        return null;
                    }
                    differing = j;
                }
            }
        }
        for (int j = 0; j < first.operandCount(); j++) {
            boolean fine = j == differing
                    ? rewriter.isGoodTypeChange(phi.type(), first.operand(j).type())
                    : rewriter.simplifier().isAvailableAbove(first.operand(j), phi);
            if (!fine) {
                return null;
            }
        }
        return canCompute(phi) && !isLoopHeader(phi, rewriter.dominators())
                ? rewriter.fired(Rewrite.PHI_SINK_OPERATION, sink(phi, differing, flags, rewriter))
                : null;
    }

    private static boolean isSinkable(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        // A load extends for free, which it cannot from behind a phi.
        boolean extendsLoad = (opcode == Opcode.ZEXT || opcode == Opcode.SEXT)
                && instruction.operand(0).is(Opcode.LOAD);
        return opcode.isPure() && !extendsLoad && opcode != Opcode.SELECT && opcode != Opcode.FREEZE;
    }

    /** A constant operand is an immediate or a field's number, and an alloca's address is free: a phi loses that. */
    private static boolean canMerge(Instruction input, Instruction first, int index) {
        Value one = input.operand(index);
        Value other = first.operand(index);
        return one.type() == other.type()
                && !(one instanceof Constant || other instanceof Constant)
                && !(one.is(Opcode.ALLOCA) || other.is(Opcode.ALLOCA));
    }

    private static boolean isLoopHeader(Instruction phi, Dominators dominators) {
        for (int i = 0; i < phi.operandCount(); i++) {
            if (dominators.dominates(phi.block(), phi.incomingBlock(i))) {
                return true;
            }
        }
        return false;
    }

    private static Value sink(Instruction phi, int differing, int flags, Rewriter rewriter) {
        Instruction sunk = ((Instruction) phi.operand(0)).copy();
        sunk.setName(null);
        sunk.setFlags(flags);
        sunk.setMetadata(Attachments.NONE);
        if (differing >= 0) {
            Instruction merged = Instructions.phi(sunk.operand(differing).type());
            for (int i = 0; i < phi.operandCount(); i++) {
                merged.addIncoming(((Instruction) phi.operand(i)).operand(differing), phi.incomingBlock(i));
            }
            sunk.setOperand(differing, rewriter.builder().insert(merged));
        }
        return sunk.insertBefore(phi.block().insertionPoint());
    }
}
