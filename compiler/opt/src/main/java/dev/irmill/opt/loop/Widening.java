package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.opt.machine.Machine;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.Evolutions;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Sum;
import dev.irmill.opt.scalar.DeadCode;
import java.util.ArrayList;
import java.util.List;

/**
 * The {@code indvars} pass: makes a 32-bit counter that is extended for use as an index 64 bits wide, so that the
 * extensions go. Its other uses take the low half, which is free. Beside a call the gain is too small to look for.
 */
public final class Widening {
    private record Extension(Instruction instruction, Affine value) {}

    private final Evolution evolution;
    private final LoopBody body;
    private final PassContext context;
    private final IntType wide;
    private final List<Extension> extensions = new ArrayList<>();

    private Widening(Evolution evolution, PassContext context) {
        this.evolution = evolution;
        this.body = evolution.body();
        this.context = context;
        this.wide = context.function().types().i64();
    }

    public static boolean run(Function function, PassContext context) {
        List<Loop> loops = context.loops().innerFirst();
        if (loops.isEmpty()
                || context.machine().kind() == Machine.Kind.GPU
                || !context.layout().isNativeWidth(Long.SIZE)) {
            return false;
        }
        // Outer loops first, since an inner counter often starts at an outer one.
        Evolutions evolutions = context.get(Evolutions.ANALYSIS);
        boolean changed = false;
        for (int i = loops.size() - 1; i >= 0; i--) {
            Evolution evolution = evolutions.of(loops.get(i));
            changed |= evolution != null
                    && !evolution.body().hasCalls()
                    && new Widening(evolution, context).widenCounters();
        }
        if (changed) {
            DeadCode.run(function, context);
        }
        return changed;
    }

    private boolean widenCounters() {
        List<Instruction> counters = new ArrayList<>(body.header().phis());
        counters.removeIf(phi -> !phi.type().isInt(Integer.SIZE) || evolution.of(phi) == null);
        if (counters.isEmpty()) {
            return false;
        }
        body.blocks().forEach(this::collectExtensions);
        List<Runnable> edits = new ArrayList<>();
        for (Instruction counter : counters) {
            plan(counter, edits);
        }
        edits.forEach(Runnable::run);
        return !edits.isEmpty();
    }

    private void collectExtensions(Block block) {
        for (Instruction at = block.first(); at != null; at = at.next()) {
            Affine value = (at.is(Opcode.SEXT) || at.is(Opcode.ZEXT)) && at.type() == wide ? evolution.of(at) : null;
            if (value != null && !value.isInvariant()) {
                extensions.add(new Extension(at, value));
            }
        }
    }

    private void plan(Instruction counter, List<Runnable> edits) {
        boolean signed = evolution.extended(counter, wide, true) != null;
        Affine widened = evolution.extended(counter, wide, signed);
        if (widened == null) {
            return;
        }
        List<Extension> served = extensions.stream()
                .filter(use -> use.value().step().equals(widened.step()))
                .filter(use -> use.value().start().hasUnknownsOf(widened.start()))
                .toList();
        if (!served.isEmpty()) {
            extensions.removeAll(served);
            edits.add(() -> widen(counter, widened, signed ? Flags.NSW : Flags.NUW, served));
        }
    }

    /** @param exact the flag that the truncation to the old counter keeps */
    private void widen(Instruction counter, Affine widened, int exact, List<Extension> served) {
        Expander expander = new Expander(body.entering().terminator());
        Instruction narrowNext = (Instruction) counter.incomingValue(body.latch());
        Instruction phi = body.header().prepend(Instructions.phi(wide));
        phi.setName(counter.name());
        IrBuilder builder = IrBuilder.exact(context.function().module()).before(narrowNext);
        Value next = builder.binary(Opcode.ADD, phi, expander.value(widened.step()), Flags.NSW);
        phi.addIncoming(expander.value(widened.start()), body.entering());
        phi.addIncoming(next, body.latch());
        for (Extension use : served) {
            Sum apart = use.value().start().minus(widened.start());
            Instruction extension = use.instruction();
            if (extension.operand(0) == narrowNext && apart.equals(widened.step())) {
                extension.replaceWith(next);
            } else {
                // A constant is added last, where an address can take it.
                Value sum = add(builder.before(extension), phi, expander.value(apart.variablePart()));
                extension.replaceWith(add(builder, sum, wide.constant(apart.constant())));
            }
        }
        narrow(narrowNext, next, exact, builder.before(narrowNext));
        narrow(counter, phi, exact, builder.before(body.header().insertionPoint()));
        context.fired(Rewrite.WIDEN_COUNTER);
    }

    private static Value add(IrBuilder builder, Value left, Value right) {
        return right instanceof Constant constant && constant.isZero() ? left : builder.binary(Opcode.ADD, left, right);
    }

    private static void narrow(Instruction old, Value widened, int exact, IrBuilder builder) {
        Instruction low = builder.insert(Instructions.cast(Opcode.TRUNC, widened, old.type()));
        low.setFlags(exact);
        old.replaceWith(low);
    }
}
