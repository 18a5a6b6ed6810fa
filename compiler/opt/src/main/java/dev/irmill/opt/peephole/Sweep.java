package dev.irmill.opt.peephole;

import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Conditions;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.access.UnreadObjects;
import dev.irmill.opt.peephole.control.DeadBlocks;
import dev.irmill.opt.peephole.rewriter.Rewriter;

/**
 * Takes a function's instructions through the peepholes, without use lists.
 *
 * <p>In reverse post-order every operand but a phi's is final before its user is seen, so one sweep does nearly all.
 * New instructions stand just before the one that they replace, and the sweep steps back to them. Two things can make
 * an instruction worth a second look: a phi's input changes behind it, or an operand is left with a single use. A
 * further sweep then runs, and skips each instruction whose operands are as it last saw them.
 */
final class Sweep {
    private static final int MAX_SWEEPS = 5;

    /** Ends a cycle of rewrites that undo one another. Real code needs about one rewrite for each instruction. */
    private static final int REWRITES_PER_INSTRUCTION = 12;

    private static final int SPARE_REWRITES = 64;

    private final Rewriter rewriter;
    private final Function function;
    private final boolean combining;
    private final Combiner combiner;
    private final DeadBlocks deadBlocks;
    private final UnreadObjects unreadObjects;
    private long fuel;

    Sweep(PassContext context, boolean combining) {
        this.function = context.function();
        Conditions conditions = new Conditions(context.dominators());
        ValueFacts facts = new ValueFacts(function, conditions);
        InstructionSimplifier simplifier = new InstructionSimplifier(context, facts, context.dominators());
        this.rewriter = new Rewriter(context, conditions, simplifier);
        this.combining = combining;
        this.combiner = new Combiner(rewriter, simplifier);
        this.deadBlocks = new DeadBlocks(rewriter);
        this.unreadObjects = new UnreadObjects(rewriter);
        this.fuel = (long) REWRITES_PER_INSTRUCTION * function.instructionCount() + SPARE_REWRITES;
    }

    /** Returns whether anything changed. */
    boolean run() {
        if (combining) {
            deadBlocks.emptyUnreachable();
        }
        int sweeps = 0;
        do {
            rewriter.startSweep();
            for (Block block : rewriter.dominators().reversePostOrder()) {
                if (!combining || !deadBlocks.emptyIfDead(block)) {
                    sweep(block);
                }
            }
            unreadObjects.erase();
            combiner.strictCalls().eraseUnused();
        } while (rewriter.revisits().areDue() && ++sweeps < MAX_SWEEPS);
        combiner.reportNearMiss();
        return rewriter.hasChanged();
    }

    private void sweep(Block block) {
        Instruction at = block.first();
        while (at != null) {
            if (at.isErased()) {
                at = at.next();
            } else if (rewriter.revisits().begin(at) && fuel > 0 && visit(at)) {
                at = rewriter.finishRewrite();
                spendFuel();
            } else {
                rewriter.conditions().learnFrom(at);
                at = at.next();
            }
        }
    }

    private boolean visit(Instruction instruction) {
        rewriter.moveTo(instruction);
        if (instruction.isUnused() && Effects.isTriviallyDead(instruction)) {
            rewriter.erase(instruction);
            rewriter.fired(Rewrite.DEAD_INSTRUCTION);
            return true;
        }
        Value result = combining ? combiner.combine(instruction) : combiner.simplify(instruction);
        if (result == null) {
            if (combining && !unreadObjects.notice(instruction)) {
                instruction.setSettled(true);
            }
            return false;
        }
        if (result != instruction) {
            rewriter.replace(instruction, result);
        } else if (!instruction.isErased()) {
            rewriter.changed(instruction);
        }
        return true;
    }

    private void spendFuel() {
        if (--fuel == 0) {
            rewriter.context().missed(null, "rewrite-limit", () -> "stopped after too many rewrites of one function");
        }
    }
}
