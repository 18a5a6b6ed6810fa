package dev.irmill.prove.functions;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Value;
import dev.irmill.prove.semantics.Choices;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Answer;
import dev.irmill.prove.smt.Deadline;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Game;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import dev.irmill.prove.smt.Strategy;
import dev.irmill.prove.smt.Substitution;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The question whether there is an input on which the old version of a function is well defined, and the new one is not
 * or shows the world something else. Events are matched by their time, and memory is compared at an unknown place.
 */
final class Refinement {
    final int undefArgument;
    final Execution before;
    final Execution after;

    /** The arguments as they are when none is undef. */
    final List<List<Lane>> arguments = new ArrayList<>();

    private final Pool pool;
    private final Allocations allocations;
    private final Map<Expr, Expr> goals = new LinkedHashMap<>();
    private final Expr differs;

    /** @param undefArgument the index of an argument that is undef, or -1 */
    Refinement(Function original, Function changed, int undefArgument, Deadline deadline) {
        pool = new Pool(deadline);
        this.undefArgument = undefArgument;
        allocations = new Allocations(pool, mayUseAddressZero(original));
        before = execute(original, original);
        after = execute(changed, original);
        Expr same = pool.truth(true);
        for (Event old : before.trace.events) {
            same = same.and(old.happens().implies(isMatched(old)));
        }
        for (Event added : after.trace.events) {
            List<Expr> twins = before.trace.events.stream()
                    .map(old -> coincide(old, added))
                    .toList();
            same = same.and(added.happens().implies(pool.any(twins)));
        }
        differs = after.trace.undefined.or(same.not());
    }

    private static boolean mayUseAddressZero(Function function) {
        List<Value> values = new ArrayList<>(function.arguments());
        for (Block block : function.blocks()) {
            for (Instruction instruction : block) {
                values.add(instruction);
                IntStream.range(0, instruction.operandCount()).forEach(i -> values.add(instruction.operand(i)));
            }
        }
        return function.has(Attr.NULL_POINTER_IS_VALID)
                || values.stream()
                        .anyMatch(value ->
                                value.type().scalar() instanceof PointerType pointer && pointer.addressSpace() != 0);
    }

    private Execution execute(Function function, Function original) {
        Trace trace = new Trace(pool, allocations, function.module().layout());
        arguments.clear();
        function.arguments().forEach(each -> arguments.add(trace.unknown("argument " + each.index(), each.type())));
        for (Argument argument : function.arguments()) {
            if (argument.type().isPointer() && isExclusive(argument.attributes())) {
                Lane pointer = arguments.get(argument.index()).get(0);
                Expr object = allocations.exclusive(argument.index());
                trace.share(object);
                Expr orNull = pointer.pointee().eq(0).pick(allocations.none(), object);
                arguments.set(argument.index(), List.of(new Lane(pointer.bits(), pointer.poison(), orNull)));
            }
        }
        List<List<Lane>> given = new ArrayList<>(arguments);
        if (undefArgument >= 0) {
            given.set(
                    undefArgument,
                    given.get(undefArgument).stream()
                            .map(lane -> Lane.of(trace.choices.undef(lane.width())))
                            .toList());
        }
        trace.claims = Claims.of(original, function, arguments);
        Execution execution = new Execution(function, trace);
        execution.run(given);
        return execution;
    }

    private static boolean isExclusive(AttributeSet attributes) {
        return attributes.has(Attr.NOALIAS) || attributes.has(Attr.BYVAL);
    }

    private static Expr coincide(Event old, Event added) {
        return old.happens().and(added.happens()).and(old.time().eq(added.time()));
    }

    private Expr isMatched(Event old) {
        Expr matched = pool.truth(false);
        for (Event added : after.trace.events) {
            Expr together = added.happens().and(old.time().eq(added.time()));
            if (!together.isFalse()
                    && old.what().equals(added.what())
                    && haveOneShape(old.operands(), added.operands())) {
                matched = matched.or(
                        together.and(refine(added.operands(), old.operands())).and(seeTheSame(old, added)));
            }
        }
        return matched;
    }

    private static boolean haveOneShape(List<Lane> one, List<Lane> other) {
        return one.size() == other.size()
                && IntStream.range(0, one.size())
                        .allMatch(i -> one.get(i).width() == other.get(i).width()
                                && (one.get(i).object() == null)
                                        == (other.get(i).object() == null));
    }

    /** A value with undef in it is looked at twice, which tells it from one that is frozen. */
    private Expr refine(List<Lane> value, List<Lane> original) {
        Expr all = pool.truth(true);
        for (int i = 0; i < value.size(); i++) {
            all = all.and(refine(value.get(i), original.get(i)));
            if (after.trace.choices.holdsUndef(value.get(i)) && before.trace.choices.hasLastingOnes()) {
                Lane again = after.trace.choices.use(value.subList(i, i + 1)).get(0);
                all = all.and(refine(
                        again,
                        before.trace.choices.use(original.subList(i, i + 1)).get(0)));
            }
        }
        return all;
    }

    private Expr refine(Lane lane, Lane original) {
        goals.putIfAbsent(original.bits(), lane.bits());
        return lane.refines(original);
    }

    private Expr seeTheSame(Event old, Event added) {
        if (old.writes() == Event.BLIND || added.writes() == Event.BLIND) {
            return pool.truth(old.writes() == added.writes());
        }
        Expr offset = pool.unknown("anywhere", Sort.bits(Memory.OFFSET_BITS));
        Expr all = holdTheSame(new Memory.Place(allocations.foreign("any object"), offset), old, added);
        Set<Expr> own = new LinkedHashSet<>(old.visible().keySet());
        own.addAll(added.visible().keySet());
        for (Expr object : own) {
            Expr visible = old.visible()
                    .getOrDefault(object, pool.truth(false))
                    .or(added.visible().getOrDefault(object, pool.truth(false)));
            Expr inside = offset.ult(allocations.sizeIfKnown(object).resize(offset.width(), false));
            all = all.and(visible.and(inside).implies(holdTheSame(new Memory.Place(object, offset), old, added)));
        }
        // One place at a time would let the old version choose anew for each.
        if (before.trace.choices.hasLastingOnes()) {
            for (Memory.Place place : before.trace.memory.written()) {
                all = all.and(Allocations.isOwn(place.object()).or(holdTheSame(place, old, added)));
            }
        }
        return all;
    }

    /** Which object a pointer in memory may access is not compared, only its address. */
    private Expr holdTheSame(Memory.Place place, Event old, Event added) {
        Lane original = before.trace.memory.read(place, old.writes(), false);
        Lane found = after.trace.memory.read(place, added.writes(), false);
        return refine(
                List.of(new Lane(found.bits(), found.poison())), List.of(new Lane(original.bits(), original.poison())));
    }

    /** Whether what the new version does depends on more uses of undef than the undef argument has lanes. */
    boolean readsUndefTwice() {
        return differs.parts().stream().filter(after.trace.choices::isUndef).count()
                > arguments.get(undefArgument).size();
    }

    boolean isBounded() {
        return !before.beyond.or(after.beyond).isFalse();
    }

    /** An input on which the versions differ, before either goes beyond the rounds that its loops were followed for. */
    Answer findDifference(Strategy strategy, Collection<Expr> wanted, Deadline deadline) {
        return find(differs.and(before.beyond.or(after.beyond).not()), strategy, wanted, deadline);
    }

    /** An input on which one of them does. */
    Answer findLongerRun(Strategy strategy, Deadline deadline) {
        return find(before.beyond.or(after.beyond), strategy, List.of(), deadline);
    }

    private Answer find(Expr fault, Strategy strategy, Collection<Expr> wanted, Deadline deadline) {
        Choices replies = before.trace.choices;
        Expr formula = before.trace.undefined.not().and(fault);
        Substitution guess = replies.imitate(after.trace.choices, goals);
        if (guess.apply(formula).isFalse()) {
            return Answer.NEVER;
        }
        Set<Expr> likely = new LinkedHashSet<>(goals.values());
        Set<Expr> parts = new HashSet<>(formula.parts());
        after.trace.choices.variables().stream().filter(parts::contains).forEach(likely::add);
        Game game = new Game(strategy, formula, allocations.facts(), replies.variables());
        return game.play(guess, List.copyOf(likely), wanted, deadline);
    }
}
