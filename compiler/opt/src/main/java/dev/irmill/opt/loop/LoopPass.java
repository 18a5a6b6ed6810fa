package dev.irmill.opt.loop;

import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.Evolutions;
import dev.irmill.opt.recurrence.LoopBody;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pass that changes some loops, in two steps: it plans for all, and then edits.
 *
 * <p>Most loops are left alone, and cost only a look. Those with a plan are given the {@linkplain LoopForm form} that
 * edits need, and are planned again if that changed them. A loop around one with a plan waits for another run.
 */
public interface LoopPass {
    /**
     * Decides, and changes nothing. The edit runs after those of other loops, so it may use the loop's body but no
     * analysis. Returns null to leave the loop alone, as it must if the loop cannot be repeated.
     */
    @Nullable
    Runnable plan(Evolution evolution, PassContext context);

    /** Returns whether the function changed. */
    static boolean run(LoopPass pass, PassContext context) {
        List<Loop> loops = context.loops().innerFirst();
        if (loops.isEmpty()) {
            return false;
        }
        List<LoopBody> chosen = new ArrayList<>();
        List<Runnable> edits = new ArrayList<>();
        Set<Loop> waiting = new HashSet<>();
        Evolutions evolutions = context.get(Evolutions.ANALYSIS);
        for (Loop loop : loops) {
            Evolution evolution = waiting.contains(loop) ? null : evolutions.of(loop);
            Runnable edit = evolution == null ? null : pass.plan(evolution, context);
            if (evolution != null && edit != null) {
                chosen.add(evolution.body());
                edits.add(edit);
            }
            if (edit != null || waiting.contains(loop)) {
                waiting.add(loop.parent());
            }
        }
        if (chosen.isEmpty()) {
            return false;
        }
        if (LoopForm.establish(context, chosen)) {
            edits = planAgain(pass, chosen, context);
        }
        int blocks = context.function().blockCount();
        edits.forEach(Runnable::run);
        if (context.function().blockCount() != blocks) {
            CfgEdits.removeUnreachable(context.function());
        }
        context.keepOnly(Analysis.CONTROL_FLOW);
        context.poll();
        return true;
    }

    private static List<Runnable> planAgain(LoopPass pass, List<LoopBody> chosen, PassContext context) {
        context.keepOnly(Analysis.CONTROL_FLOW);
        List<Runnable> edits = new ArrayList<>();
        for (LoopBody body : chosen) {
            Loop loop = Objects.requireNonNull(context.loops().loopOf(body.header()));
            Evolution evolution = context.get(Evolutions.ANALYSIS).of(loop);
            Runnable edit = evolution == null ? null : pass.plan(evolution, context);
            if (edit != null) {
                edits.add(edit);
            }
        }
        return edits;
    }
}
