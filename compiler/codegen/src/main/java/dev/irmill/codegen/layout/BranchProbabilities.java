package dev.irmill.codegen.layout;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import java.util.List;

/** How likely each edge of the IR is: by its {@code !prof} weights, or else by what it tests and where it leads. */
public final class BranchProbabilities {
    private static final float COLD = 1f / 2048;
    private static final float LOOP_EXIT = 1f / 16;

    /** That two numbers are equal, or that one is negative. */
    private static final float COINCIDENCE = 3f / 8;

    /** A profile that gives an edge less than this share of an even split calls it cold. */
    private static final float COLD_SHARE = 1f / 100;

    private final Loops loops;

    /** By block: whether it is sure to end in a failure, or handles an exception. */
    private final boolean[] doomed;

    private final float[][] probabilities;

    public BranchProbabilities(Loops loops) {
        this.loops = loops;
        List<Block> order = loops.nestedOrder();
        doomed = new boolean[loops.dominators().function().blockCount()];
        probabilities = new float[doomed.length][];
        for (int i = order.size() - 1; i >= 0; i--) {
            Block block = order.get(i);
            doomed[block.id()] = isDoomed(block);
        }
        for (Block block : order) {
            probabilities[block.id()] = estimate(block);
        }
    }

    public float of(Block block, int successor) {
        return probabilities[block.id()][successor];
    }

    /** Whether the edge is taken hardly ever, as opposed to being one of very many. */
    public boolean isCold(Block block, int successor) {
        return of(block, successor) * probabilities[block.id()].length < COLD_SHARE;
    }

    private boolean isDoomed(Block block) {
        Instruction terminator = block.terminator();
        if (terminator.opcode() == Opcode.UNREACHABLE || block.isExceptionPad()) {
            return true;
        }
        for (Instruction at = block.first(); at != null; at = at.next()) {
            if (at.opcode().isCall() && at.callHas(Attr.COLD)) {
                return true;
            }
        }
        for (int slot = 0; slot < terminator.successorCount(); slot++) {
            if (!doomed[terminator.successor(slot).id()]) {
                return false;
            }
        }
        return terminator.successorCount() > 0;
    }

    private float[] estimate(Block block) {
        Instruction terminator = block.terminator();
        float[] weights = new float[terminator.successorCount()];
        if (weights.length < 2 || !readProfile(terminator, weights)) {
            guess(block, weights);
        }
        float total = 0;
        for (float weight : weights) {
            total += weight;
        }
        for (int slot = 0; slot < weights.length; slot++) {
            weights[slot] /= total;
        }
        return weights;
    }

    private static boolean readProfile(Instruction terminator, float[] weights) {
        MetadataNode profile = terminator.metadata().get("prof");
        if (profile == null || !"branch_weights".equals(profile.textAt(0))) {
            return false;
        }
        int first = profile.textAt(1) != null ? 2 : 1;
        for (int slot = 0; slot < weights.length; slot++) {
            ConstantInt weight = profile.intAt(first + slot);
            if (weight == null) {
                return false;
            }
            weights[slot] = Math.max((float) weight.unsigned(), COLD);
        }
        return true;
    }

    private void guess(Block block, float[] weights) {
        Loop loop = loops.loopOf(block);
        for (int slot = 0; slot < weights.length; slot++) {
            Block target = block.successor(slot);
            if (doomed[target.id()]) {
                weights[slot] = target.isExceptionPad() ? COLD * COLD : COLD;
            } else {
                weights[slot] = loop == null || loops.contains(loop, target) ? 1 : LOOP_EXIT;
            }
        }
        Instruction terminator = block.terminator();
        if (terminator.opcode() == Opcode.COND_BR && weights[0] == weights[1]) {
            weights[0] = likelihood(terminator.operand(0));
            weights[1] = 1 - weights[0];
        }
    }

    private static float likelihood(Value condition) {
        if (!(condition instanceof Instruction compare) || !compare.opcode().isCompare()) {
            return 0.5f;
        }
        Value right = compare.operand(1);
        boolean zero = right instanceof Constant constant && constant.isZero();
        boolean minusOne = right instanceof ConstantInt number && number.isAllOnes();
        boolean ofBits = compare.operand(0).is(Opcode.AND);
        boolean special = right.type().isPointer() || minusOne || (right instanceof ConstantInt && !ofBits);
        return switch (compare.predicate()) {
            case EQ -> special ? COINCIDENCE : 0.5f;
            case NE -> special ? 1 - COINCIDENCE : 0.5f;
            case SLT -> zero ? COINCIDENCE : 0.5f;
            case SGT -> zero || minusOne ? 1 - COINCIDENCE : 0.5f;
            case F_UNO -> LOOP_EXIT;
            case F_ORD -> 1 - LOOP_EXIT;
            default -> 0.5f;
        };
    }
}
