package dev.irmill.opt.vector;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Function;
import dev.irmill.opt.loop.LoopHints;
import dev.irmill.opt.loop.LoopHints.Hint;
import dev.irmill.opt.loop.LoopPass;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Sum;
import org.jspecify.annotations.Nullable;

/**
 * The {@code loop-vectorize} pass: runs several iterations of an innermost loop at once, in the lanes of vectors.
 *
 * <p>{@link LoopPlan} says whether and how, {@link LoopCosts} with how many lanes, and {@link LoopWriter} puts the new
 * loop before the old one. That stays, for the remainder and for the runs in which arrays overlap.
 */
public final class LoopVectorizer implements FunctionPass, LoopPass {
    private static final int MAX_SIZE = 400;
    private static final int MAX_TESTS = 8;
    private static final int MAX_FORCED_TESTS = 64;
    private static final int MAX_FORCED_LANES = 64;

    @Override
    public boolean run(Function function, PassContext context) {
        return !context.loops().innerFirst().isEmpty()
                && context.machine().vectorBits() > 0
                && LoopPass.run(this, context);
    }

    @Override
    public @Nullable Runnable plan(Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        LoopHints hints = LoopHints.of(body);
        if (!body.isInnermost() || hints.has(Hint.VECTORIZED)) {
            return null;
        }
        boolean forced = hints.number(Hint.VECTORIZE, 0) == 1 || hints.number(Hint.WIDTH, 0) > 1;
        Obstacle obstacle = glance(body, hints, forced, context);
        Sum count = obstacle == null ? evolution.backEdges() : null;
        if (count == null) {
            return decline(obstacle == null ? Obstacle.COUNT : obstacle, body, context);
        }
        Costs costs = new Costs(context.machine());
        LoopPlan plan = new LoopPlan(evolution, count, costs, context);
        obstacle = plan.complete();
        if (obstacle != null || plan.testCount() > (forced ? MAX_FORCED_TESTS : MAX_TESTS)) {
            return decline(obstacle == null ? Obstacle.CHECKS : obstacle, body, context);
        }
        boolean small = context.function().prefersSize() && !forced;
        if (small && (plan.testCount() > 0 || plan.leavesOne() || evolution.constantTrips() == 0)) {
            return decline(Obstacle.SIZE, body, context);
        }
        NarrowLanes narrow = new NarrowLanes(
                plan.instructions.stream().filter(plan.widened::contains).toList(), context.facts());
        int best = new LoopCosts(plan, narrow, costs, evolution.constantTrips()).choose(forced, small);
        int lanes = Math.min(asAsked(best, hints), Integer.highestOneBit(plan.dependences().maxLanes));
        if (lanes < 2) {
            return decline(Obstacle.COST, body, context);
        }
        return () -> {
            new LoopWriter(plan, narrow, lanes).write();
            context.fired(Rewrite.VECTORIZE_LOOP);
            context.askForCleanup();
        };
    }

    private static @Nullable Obstacle glance(LoopBody body, LoopHints hints, boolean forced, PassContext context) {
        if (hints.number(Hint.VECTORIZE, 1) == 0
                || hints.number(Hint.WIDTH, 0) == 1
                || (!forced && hints.has(Hint.ONLY_IF_FORCED))) {
            return Obstacle.DISABLED;
        }
        if (body.hasCalls() || body.mayStop() || !body.canVersion()) {
            return Obstacle.CALL;
        }
        if (body.hasSideExits() || body.latchExit() == null) {
            return Obstacle.SHAPE;
        }
        if (!forced && context.function().has(Attr.MINSIZE)) {
            return Obstacle.SIZE;
        }
        return body.size() > MAX_SIZE ? Obstacle.COST : null;
    }

    /** Interleaving is a longer vector, which a back end cuts into registers. */
    private static int asAsked(int best, LoopHints hints) {
        long width = hints.number(Hint.WIDTH, 0);
        if (width == 0) {
            return best;
        }
        long copies = Math.max(1, Math.min(MAX_FORCED_LANES, hints.number(Hint.INTERLEAVE, 1)));
        return (int) Long.highestOneBit(Math.min(MAX_FORCED_LANES, Math.min(MAX_FORCED_LANES, width) * copies));
    }

    private static @Nullable Runnable decline(Obstacle obstacle, LoopBody body, PassContext context) {
        context.missed(
                body.latch().terminator(), obstacle.remark, () -> "the loop is not vectorized: " + obstacle.reason);
        return null;
    }
}
