package dev.irmill.opt.loop;

import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.LoopBody;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The {@code loop-load-elim} pass: a load of what the last iteration stored, as in {@code a[i + 1] = f(a[i])}, becomes
 * a phi. That takes the trip through memory off the loop's critical path.
 */
public final class CarriedStores implements FunctionPass, LoopPass {
    private static final int MAX_ACCESSES = 32;

    @Override
    public boolean run(Function function, PassContext context) {
        return !context.function().prefersSize() && LoopPass.run(this, context);
    }

    @Override
    public @Nullable Runnable plan(Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        if (!body.endsOnlyAtLatch()
                || !body.canRepeat()
                || body.hasCalls()
                || body.accesses().size() > MAX_ACCESSES) {
            return null;
        }
        List<Walk> walks = new ArrayList<>();
        for (Instruction access : body.accesses()) {
            Walk walk = Walk.of(access, evolution, context);
            if (walk == null) {
                return null;
            }
            walks.add(walk);
        }
        Map<Walk, Walk> sources = new LinkedHashMap<>();
        for (Walk load : walks) {
            Walk store =
                    load.isStore() || Math.abs(load.stride()) < load.size() ? null : sourceOf(load, walks, context);
            if (store != null
                    && body.runsEachIteration(load.access().block())
                    && body.runsEachIteration(store.access().block())) {
                sources.put(load, store);
            }
        }
        return sources.isEmpty() ? null : () -> sources.forEach((load, store) -> forward(load, store, body, context));
    }

    /** The store of the iteration before, if no other in that one or this can write the same place. */
    private static @Nullable Walk sourceOf(Walk load, List<Walk> walks, PassContext context) {
        Walk source = null;
        for (Walk store : walks) {
            if (!store.isStore()) {
                continue;
            }
            if (!load.keepsPaceWith(store)) {
                if (context.get(AliasAnalysis.ANALYSIS).mayOverlap(load.region(), store.region())) {
                    return null;
                }
            } else if (source == null
                    && store.offset() == load.offset() + load.stride()
                    && store.access().accessType() == load.access().type()) {
                source = store;
            } else if (load.meets(store, 0) || load.meets(store, 1)) {
                return null;
            }
        }
        return source;
    }

    private static void forward(Walk load, Walk store, LoopBody body, PassContext context) {
        Affine address = Objects.requireNonNull(load.address());
        Expander expander = new Expander(body.entering().terminator());
        Instruction first = load.access().copy();
        first.setOperand(0, expander.value(address.base(), address.start()));
        Instruction phi = body.header().prepend(Instructions.phi(first.type()));
        phi.addIncoming(expander.builder().insert(first), body.entering());
        phi.addIncoming(store.access().operand(0), body.latch());
        load.access().replaceWith(phi);
        context.fired(Rewrite.CARRY_STORE);
        context.askForCleanup();
    }
}
