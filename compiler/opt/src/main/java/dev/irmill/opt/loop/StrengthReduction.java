package dev.irmill.opt.loop;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.machine.Machine;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.Evolutions;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Steps;
import dev.irmill.opt.recurrence.Sum;
import dev.irmill.opt.scalar.DeadCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The {@code loop-reduce} pass: makes each affine address in an innermost loop one that x86-64 computes for nothing,
 * {@code base + counter * scale + constant}.
 *
 * <p>Addresses that are a constant apart are a family, and share a base that is computed before the loop. A family
 * takes a counter that is there already if a scale fits, or else a new one, which families of equal step share.
 * {@link ExitTest} then drops a counter that only ends the loop.
 */
public final class StrengthReduction {
    /** Each family holds a register. */
    private static final int MAX_FAMILIES = 10;

    private static final int MAX_SCALE = 8;

    private record Counter(Instruction phi, Sum start, Sum step) {}

    private record Member(Instruction access, long offset) {}

    private final LoopBody body;
    private final PassContext context;
    private final Expander expander;
    private final IrBuilder builder;
    private final List<Counter> counters = new ArrayList<>();
    private final Map<Affine, List<Member>> families = new LinkedHashMap<>();

    private StrengthReduction(Evolution evolution, PassContext context) {
        this.body = evolution.body();
        this.context = context;
        this.expander = new Expander(body.entering().terminator());
        this.builder = IrBuilder.exact(context.function().module());
        for (Instruction phi : body.header().phis()) {
            Affine value = phi.type().isInt(Long.SIZE) ? evolution.of(phi) : null;
            if (value != null && !value.isInvariant() && Steps.canLoseFlags(phi, body)) {
                counters.add(new Counter(phi, value.start(), value.step()));
            }
        }
        for (Instruction access : body.accesses()) {
            Affine address = access.is(Opcode.LOAD) || access.is(Opcode.STORE) ? evolution.of(access.pointer()) : null;
            if (address != null
                    && !address.isInvariant()
                    && address.step().type().isInt(Long.SIZE)) {
                families.computeIfAbsent(address.family(), key -> new ArrayList<>())
                        .add(new Member(access, address.start().constant()));
            }
        }
    }

    public static boolean run(Function function, PassContext context) {
        if (context.loops().innerFirst().isEmpty() || context.machine().kind() != Machine.Kind.X86) {
            return false;
        }
        boolean reduced = forInnermost(
                context,
                evolution -> !context.function().prefersSize() && new StrengthReduction(evolution, context).reduce());
        if (reduced) {
            DeadCode.run(function, context);
            context.keepOnly(Analysis.CONTROL_FLOW);
        }
        boolean retested = forInnermost(context, evolution -> ExitTest.moveToAddress(evolution, context));
        if (retested) {
            DeadCode.run(function, context);
        }
        return reduced || retested;
    }

    private static boolean forInnermost(PassContext context, Predicate<Evolution> edit) {
        Evolutions evolutions = context.get(Evolutions.ANALYSIS);
        boolean changed = false;
        for (Loop loop : context.loops().innerFirst()) {
            Evolution evolution = evolutions.of(loop);
            if (evolution != null
                    && evolution.body().isInnermost()
                    && !evolution.body().hasCalls()) {
                changed |= edit.test(evolution);
            }
        }
        return changed;
    }

    private boolean reduce() {
        if (families.size() > MAX_FAMILIES) {
            return false;
        }
        families.values()
                .removeIf(members -> members.stream()
                        .allMatch(member -> isFree(member.access().pointer())));
        families.forEach(this::rewrite);
        return !families.isEmpty();
    }

    /** Whether the back end folds the address as it stands. */
    private boolean isFree(Value pointer) {
        Value moving = Pointers.strip(pointer, context.layout()).base();
        if (!moving.is(Opcode.GEP)) {
            return body.isHeaderPhi(moving);
        }
        Instruction gep = (Instruction) moving;
        GepOffset offset = GepOffset.of(gep, context.layout());
        if (offset == null || offset.terms().size() != 1) {
            return false;
        }
        GepOffset.Term term = offset.terms().get(0);
        Value base = Pointers.strip(gep.operand(0), context.layout()).base();
        Value index = term.index();
        while (index instanceof Instruction sum
                && sum.is(Opcode.ADD)
                && sum.operand(1) instanceof ConstantInt
                && body.defines(sum)) {
            index = sum.operand(0);
        }
        boolean oneMoves =
                body.defines(base) ? body.isHeaderPhi(base) && !body.defines(index) : body.isHeaderPhi(index);
        return oneMoves && isScale(term.scale()) && index.type().isInt(Long.SIZE);
    }

    private static boolean isScale(long factor) {
        return factor > 0 && factor <= MAX_SCALE && Long.bitCount(factor) == 1;
    }

    /** By what a counter must be multiplied to move by this step; 0 if an address cannot do that. */
    private static long scaleOf(Counter counter, Sum step) {
        for (long scale = 1; scale <= MAX_SCALE; scale *= 2) {
            if (counter.step().times(scale).equals(step)) {
                return scale;
            }
        }
        return 0;
    }

    private void rewrite(Affine family, List<Member> members) {
        Optional<Counter> fitting = counters.stream()
                .filter(counter ->
                        scaleOf(counter, family.step()) != 0 && family.start().hasUnknownsOf(counter.start()))
                .findFirst();
        boolean sharesStep = families.keySet().stream()
                .anyMatch(other -> !other.equals(family) && other.step().equals(family.step()));
        if (fitting.isPresent() || sharesStep) {
            index(family, members, fitting.orElseGet(() -> newCounter(family.step())));
        } else {
            long first = members.get(0).offset();
            Value pointer = newPhi(expander.value(family.base(), family.start().plus(first)), family.step());
            members.forEach(member -> redirect(member.access(), pointer, member.offset() - first));
        }
        context.fired(Rewrite.REDUCE_ADDRESS);
    }

    private void index(Affine family, List<Member> members, Counter counter) {
        Steps.clearFlags(counter.phi(), body);
        long scale = scaleOf(counter, family.step());
        Sum start = family.start().minus(counter.start().times(scale));
        Value base = expander.value(family.base(), start.variablePart());
        Type element = builder.types().array(builder.types().i8(), scale);
        for (Member member : members) {
            Value indexed = builder.before(member.access()).gep(element, 0, base, counter.phi());
            redirect(member.access(), indexed, member.offset() + start.constant());
        }
    }

    private void redirect(Instruction access, Value pointer, long offset) {
        access.setOperand(
                access.is(Opcode.STORE) ? 1 : 0, builder.before(access).offset(pointer, offset, 0));
    }

    private Counter newCounter(Sum step) {
        Counter counter = new Counter(newPhi(step.type().zero(), step), Sum.of(step.type(), 0), step);
        counters.add(counter);
        return counter;
    }

    private Instruction newPhi(Value first, Sum step) {
        Instruction phi = body.header().prepend(Instructions.phi(first.type()));
        Value added = expander.value(step);
        builder.before(ExitTest.placeForSteps(body));
        phi.addIncoming(first, body.entering());
        phi.addIncoming(
                first.type().isPointer()
                        ? builder.gep(builder.types().i8(), 0, phi, added)
                        : builder.binary(Opcode.ADD, phi, added),
                body.latch());
        return phi;
    }
}
