package dev.irmill.opt.scalar;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.flow.Branches;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code sccp} pass: sparse conditional constant propagation. It assumes that no block runs and every value is
 * constant until shown otherwise, and so finds the constants that only hold because a branch is never taken, or that a
 * loop hands back to itself.
 *
 * <p>It sweeps in reverse post-order instead of following use lists. Few functions need more than three sweeps; one
 * that has not settled by the limit is left as it is.
 */
public final class ConstantPropagation {
    private static final int MAX_SWEEPS = 8;
    private static final int NO_EDGE = -2;
    private static final int ALL_EDGES = -1;

    private final DataLayout layout;
    private final List<Block> order;
    private final @Nullable Constant[] constants;
    private final boolean[] varying;
    private final boolean[] reached;

    /** By block: the one successor slot that it has been seen to take, or one of the two values above. */
    private final int[] taken;

    private ConstantPropagation(Function function, PassContext context) {
        layout = context.layout();
        order = context.dominators().reversePostOrder();
        constants = new Constant[function.valueCount()];
        varying = new boolean[function.valueCount()];
        reached = new boolean[function.blockCount()];
        taken = new int[function.blockCount()];
        Arrays.fill(taken, NO_EDGE);
        reached[function.entry().id()] = true;
    }

    public static boolean run(Function function, PassContext context) {
        ConstantPropagation pass = new ConstantPropagation(function, context);
        for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
            if (!pass.sweep(context.dominators())) {
                return pass.rewrite(function, context);
            }
        }
        context.missed(null, "NotSettled", () -> "constants had not settled after " + MAX_SWEEPS + " sweeps");
        return false;
    }

    /** Returns whether something that the sweep had already passed may change. */
    private boolean sweep(Dominators dominators) {
        boolean unsettled = false;
        List<Instruction> hopefulPhis = new ArrayList<>();
        for (int index = 0; index < order.size(); index++) {
            Block block = order.get(index);
            if (!reached[block.id()]) {
                continue;
            }
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!varying[at.id()]) {
                    update(at);
                }
                if (at.opcode() == Opcode.PHI && !varying[at.id()]) {
                    hopefulPhis.add(at);
                }
            }
            Instruction end = block.terminator();
            int slot = end.operandCount() == 0 ? ALL_EDGES : Branches.takenSlot(end, constantOf(end.operand(0)));
            taken[block.id()] = slot;
            for (int i = Math.max(0, slot); i < (slot < 0 ? end.successorCount() : slot + 1); i++) {
                unsettled |= !reached[end.successor(i).id()] && dominators.orderIndex(end.successor(i)) <= index;
                reached[end.successor(i).id()] = true;
            }
        }
        for (Instruction phi : hopefulPhis) {
            update(phi);
            unsettled |= varying[phi.id()];
        }
        return unsettled;
    }

    private void update(Instruction instruction) {
        Constant value = evaluate(instruction);
        Constant earlier = constants[instruction.id()];
        if (value == null || value.isUndefOrPoison() || (earlier != null && earlier != value)) {
            varying[instruction.id()] = true;
            value = null;
        }
        constants[instruction.id()] = value;
    }

    private @Nullable Constant evaluate(Instruction instruction) {
        if (instruction.opcode() == Opcode.PHI) {
            return merge(instruction);
        }
        if (instruction.opcode() == Opcode.SELECT && constantOf(instruction.operand(0)) instanceof ConstantInt choice) {
            return constantOf(instruction.operand(choice.isZero() ? 2 : 1));
        }
        return KnownConstants.fold(instruction, constants, layout);
    }

    private @Nullable Constant merge(Instruction phi) {
        Constant only = null;
        for (int i = 0; i < phi.operandCount(); i++) {
            Block source = phi.incomingBlock(i);
            int slot = taken[source.id()];
            if (slot == ALL_EDGES || (slot != NO_EDGE && source.successor(slot) == phi.block())) {
                Constant entry = constantOf(phi.operand(i));
                if (entry == null || (only != null && entry != only)) {
                    return null;
                }
                only = entry;
            }
        }
        return only;
    }

    private @Nullable Constant constantOf(Value value) {
        return KnownConstants.of(value, constants);
    }

    private boolean rewrite(Function function, PassContext context) {
        boolean changed = false;
        for (Block block : order) {
            for (Instruction at = block.first(); at != null && reached[block.id()]; at = at.next()) {
                Constant constant = constants[at.id()];
                if (constant != null) {
                    at.replaceWith(constant);
                    context.fired(Rewrite.CONSTANT_VALUE);
                    changed = true;
                }
            }
        }
        boolean pruned = false;
        for (Block block : order) {
            if (taken[block.id()] >= 0) {
                CfgEdits.keepOnlyEdge(block, taken[block.id()]);
                context.fired(Rewrite.CONSTANT_BRANCH);
                pruned = true;
            }
        }
        if (pruned) {
            CfgEdits.removeUnreachable(function);
        }
        return changed || pruned;
    }
}
