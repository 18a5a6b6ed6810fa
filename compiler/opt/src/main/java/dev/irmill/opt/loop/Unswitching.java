package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.flow.SimplifyCfg;
import dev.irmill.opt.loop.LoopHints.Hint;
import dev.irmill.opt.machine.Machine;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.LoopBody;
import org.jspecify.annotations.Nullable;

/**
 * The {@code simple-loop-unswitch} pass: makes two versions of a small loop that branches on an invariant, one for each
 * way, and tests once before them.
 *
 * @param maxSize the most instructions of a loop that is doubled
 * @param maxRounds how often it may be doubled
 */
public record Unswitching(int maxSize, int maxRounds) implements FunctionPass, LoopPass {
    @Override
    public boolean run(Function function, PassContext context) {
        int rounds = 0;
        while (rounds < maxRounds && !context.function().prefersSize() && LoopPass.run(this, context)) {
            context.askForCleanup();
            if (++rounds < maxRounds) {
                SimplifyCfg.run(function, context);
            }
        }
        return rounds > 0;
    }

    @Override
    public @Nullable Runnable plan(Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        if (body.size() > maxSize || !body.isInnermost() || body.hasCalls() || !body.canVersion()) {
            return null;
        }
        for (Block block : body.blocks()) {
            Instruction branch = block.terminator();
            if (block != body.latch() && branch.is(Opcode.COND_BR) && isInvariant(branch.operand(0), body)) {
                LoopHints hints = LoopHints.of(body);
                boolean allowed = !hints.has(Hint.NO_UNSWITCH) && !hints.has(Hint.ONLY_IF_FORCED);
                return allowed && context.machine().kind() != Machine.Kind.GPU
                        ? () -> split(body, branch, context)
                        : null;
            }
        }
        return null;
    }

    /** licm leaves a compare beside its branch. */
    private static boolean isInvariant(Value condition, LoopBody body) {
        if (!body.defines(condition)) {
            return !(condition instanceof Constant);
        }
        Instruction test = (Instruction) condition;
        return test.opcode().isCompare() && !body.defines(test.operand(0)) && !body.defines(test.operand(1));
    }

    private static void split(LoopBody body, Instruction branch, PassContext context) {
        Instruction jump = body.entering().terminator();
        Value condition = branch.operand(0);
        if (body.defines(condition)) {
            ((Instruction) condition).moveBefore(jump);
        }
        IrBuilder builder = IrBuilder.exact(context.function().module()).before(jump);
        // The loop might never have reached its branch, and a branch on poison is undefined.
        Value chosen = Definedness.isWellDefined(condition) ? condition : builder.unary(Opcode.FREEZE, condition);
        branch.setOperand(0, builder.types().bool(false));
        Block otherwise = LoopCopier.copyLoop(body, 1, LoopHints.of(body).copy());
        branch.setOperand(0, builder.types().bool(true));
        builder.condBr(chosen, body.header(), otherwise);
        jump.erase();
        context.fired(Rewrite.UNSWITCH_LOOP);
    }
}
