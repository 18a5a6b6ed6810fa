package dev.irmill.opt.scalar;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.memory.AvailableValues;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.Phis;

/**
 * The {@code gvn} pass: replaces an instruction by an equal one that dominates it, a load by the value that is known to
 * be in memory, and a value by what the branches above it have established. One walk down the dominator tree does all
 * three, so each feeds the others.
 */
public final class ValueNumbering {
    private final PassContext context;
    private final Dominators dominators;
    private final ExpressionTable expressions;
    private final Decisions decisions;
    private final BranchFacts facts;
    private final AvailableValues memory;
    private boolean changed;

    private ValueNumbering(Function function, PassContext context) {
        this.context = context;
        this.dominators = context.dominators();
        this.expressions = new ExpressionTable(dominators);
        this.decisions = new Decisions(dominators);
        this.facts = new BranchFacts(function, dominators, context.facts());
        this.memory = new AvailableValues(context);
    }

    public static boolean run(Function function, PassContext context) {
        boolean pruned =
                context.dominators().treeOrder().size() < function.blockCount() && CfgEdits.removeUnreachable(function);
        ValueNumbering pass = new ValueNumbering(function, context);
        for (Block block : pass.dominators.treeOrder()) {
            pass.facts.enter(block);
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!at.isErased()) {
                    pass.visit(at);
                }
            }
        }
        return pruned || pass.changed;
    }

    private void visit(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode != Opcode.PHI && facts.substitute(instruction)) {
            fired(Rewrite.KNOWN_BY_BRANCH);
        }
        if (opcode == Opcode.LOAD && instruction.isSimpleAccess()) {
            visitLoad(instruction);
        } else if (opcode == Opcode.STORE && instruction.isSimpleAccess() && memory.isNeedless(instruction)) {
            instruction.erase();
            fired(Rewrite.STORE_OF_LOADED_VALUE);
        } else if (opcode == Opcode.PHI && Phis.removeIfTrivial(instruction)) {
            fired(Rewrite.TRIVIAL_PHI);
        } else if (opcode.isPure() || opcode == Opcode.PHI || (opcode == Opcode.CALL && isPureCall(instruction))) {
            visitExpression(instruction);
        }
    }

    private void visitLoad(Instruction load) {
        Value known = load.isUnused() ? null : memory.find(load);
        if (known != null) {
            load.replaceWith(known);
            memory.tidy();
            changed = true;
        }
    }

    private static boolean isPureCall(Instruction call) {
        return !call.type().isVoid()
                && call.type().kind() != Type.Kind.TOKEN
                && Effects.ofCall(call).anywhere() == 0
                && !call.callHas(Attr.CONVERGENT)
                && !call.callHas(Attr.NOMERGE)
                && !call.callHas(Attr.STRICTFP)
                && !call.has(Flags.MUST_TAIL)
                && !call.callSite().attributes().result().has(Attr.NOALIAS);
    }

    private void visitExpression(Instruction instruction) {
        Truth truth = instruction.opcode() == Opcode.ICMP ? facts.decide(instruction) : Truth.UNKNOWN;
        if (truth != Truth.UNKNOWN) {
            instruction.replaceWith(instruction.type().types().bool(truth == Truth.TRUE));
            fired(Rewrite.IMPLIED_COMPARE);
            return;
        }
        Instruction twin = instruction.is(Opcode.PHI) ? decisions.earlierTwin(instruction) : null;
        if (twin != null) {
            instruction.replaceWith(twin);
            fired(Rewrite.REPEATED_DECISION);
            return;
        }
        Instruction leader = expressions.findOrAdd(instruction);
        if (leader != instruction) {
            leader.setFlags(leader.flags() & instruction.flags());
            leader.setMetadata(leader.metadata().intersect(instruction.metadata()));
            instruction.replaceWith(leader);
            fired(Rewrite.COMMON_SUBEXPRESSION);
        }
    }

    private void fired(Rewrite rewrite) {
        context.fired(rewrite);
        changed = true;
    }
}
