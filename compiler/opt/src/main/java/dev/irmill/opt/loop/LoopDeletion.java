package dev.irmill.opt.loop;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Sum;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code loop-deletion} pass: removes a loop that is sure to end and has no effect. What it leaves in its counters
 * is computed from its trip count.
 */
public final class LoopDeletion implements FunctionPass, LoopPass {
    private static final int MAX_NESTING = 3;

    @Override
    public boolean run(Function function, PassContext context) {
        int rounds = 0;
        while (rounds < MAX_NESTING && LoopPass.run(this, context)) {
            rounds++;
        }
        return rounds > 0;
    }

    @Override
    public @Nullable Runnable plan(Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        Block exit = body.latchExit();
        if (exit == null
                || !body.endsOnlyAtLatch()
                || !body.canRepeat()
                || body.accesses().stream().anyMatch(Effects::hasSideEffects)) {
            return null;
        }
        Sum count = evolution.backEdges();
        boolean mustEnd =
                context.function().has(Attr.MUSTPROGRESS) || LoopHints.of(body).has(LoopHints.Hint.MUST_PROGRESS);
        if (count == null && !mustEnd) {
            return null;
        }
        Map<Value, Affine> results = new HashMap<>();
        for (Instruction value : body.usedOutside()) {
            Affine affine = count == null ? null : evolution.of(value);
            if (affine == null) {
                return null;
            }
            results.put(value, affine);
        }
        return () -> delete(body, exit, count, results, context);
    }

    private static void delete(
            LoopBody body, Block exit, @Nullable Sum count, Map<Value, Affine> results, PassContext context) {
        Instruction jump = body.entering().terminator();
        Expander expander = new Expander(jump);
        for (Instruction phi : exit.phis()) {
            Value value = phi.incomingValue(body.latch());
            Affine affine = results.get(value);
            if (affine != null && count != null) {
                value = expander.valueAt(affine, count);
                context.fired(Rewrite.EXIT_VALUE);
                context.askForCleanup();
            }
            phi.addIncoming(value, body.entering());
        }
        jump.setSuccessor(0, exit);
        LoopCopier.erase(body);
        context.fired(Rewrite.DELETE_LOOP);
    }
}
