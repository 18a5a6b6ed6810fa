package dev.irmill.prove.semantics;

import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import dev.irmill.prove.smt.Substitution;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variables for what the language leaves open in one piece of code: undef, {@code freeze}, a NaN's payload, a zero's
 * sign. New code must be right for all values of its choices, and old code gets those that suit the new.
 */
public final class Choices {
    private static final int MOST = 4000;
    private static final String UNDEF = "undef";

    private final Pool pool;
    private final Map<Expr, Occasion> occasions = new LinkedHashMap<>();

    /** What a variable comes to, if that is not simply its value. */
    private final Map<Expr, Expr> effects = new HashMap<>();

    /** The variables that stand for undef, and are replaced at each use. */
    private final Set<Expr> undefs = new HashSet<>();

    private final Map<Expr, Boolean> holdsUndef = new HashMap<>();

    /** What is chosen, and for which operands. The same occasion in two versions likely wants the same choice. */
    private record Occasion(String subject, Sort sort, List<Expr> operands) {
        Occasion on(List<Expr> others) {
            return new Occasion(subject, sort, others);
        }
    }

    public Choices(Pool pool) {
        this.pool = pool;
    }

    public Pool pool() {
        return pool;
    }

    public Set<Expr> variables() {
        return occasions.keySet();
    }

    /** Whether some choice holds for more than one use. */
    public boolean hasLastingOnes() {
        return occasions.size() > undefs.size();
    }

    public Expr choose(String subject, Sort sort, Expr... operands) {
        if (occasions.size() == MOST) {
            throw new Unsupported("too many uses of undef");
        }
        Expr variable = pool.fresh(subject, sort);
        occasions.put(variable, new Occasion(subject, sort, List.of(operands)));
        // An operation on undef is done anew for each use, with its own choices.
        if (!undefs.isEmpty() && Stream.of(operands).anyMatch(this::holdsUndef)) {
            undefs.add(variable);
        }
        return variable;
    }

    /** A condition that may be chosen to hold only where another does. */
    public Expr chooseIf(String subject, Expr allowed, Expr... operands) {
        Expr variable = choose(subject, Sort.BOOL, operands);
        effects.put(variable, allowed.and(variable));
        return allowed.and(variable);
    }

    public Expr undef(int width) {
        Expr variable = choose(UNDEF, Sort.bits(width));
        undefs.add(variable);
        return variable;
    }

    public boolean isUndef(Expr variable) {
        return undefs.contains(variable)
                && Objects.requireNonNull(occasions.get(variable)).subject().equals(UNDEF);
    }

    public boolean holdsUndef(Lane lane) {
        return !undefs.isEmpty() && lane.parts().stream().anyMatch(this::holdsUndef);
    }

    private boolean holdsUndef(Expr expression) {
        Boolean known = holdsUndef.get(expression);
        if (known == null) {
            known = undefs.contains(expression)
                    || expression.operands().stream().anyMatch(this::holdsUndef);
            holdsUndef.put(expression, known);
        }
        return known;
    }

    /** A value as one more use sees it: each undef in it is chosen anew. */
    public List<Lane> use(List<Lane> value) {
        return replaceUndefs(value, variable -> {
            Expr renewed = another(variable);
            undefs.add(renewed);
            return renewed;
        });
    }

    /** A value with each undef in it chosen once and for all. */
    public List<Lane> settle(List<Lane> value) {
        return replaceUndefs(value, this::another);
    }

    private Expr another(Expr variable) {
        return choose(Objects.requireNonNull(occasions.get(variable)).subject(), variable.sort());
    }

    private List<Lane> replaceUndefs(List<Lane> value, UnaryOperator<Expr> replacement) {
        if (value.stream().noneMatch(this::holdsUndef)) {
            return value;
        }
        Substitution renewal = new Substitution();
        for (Expr part : Expr.partsOf(
                value.stream().flatMap(lane -> lane.parts().stream()).toList())) {
            if (undefs.contains(part)) {
                renewal.bind(part, replacement.apply(part));
            }
        }
        return value.stream().map(lane -> lane.map(renewal::apply)).toList();
    }

    /** Whether a lane is poison, or can differ from one use to the next. */
    public Expr isIllDefined(Lane lane) {
        return lane.poison().or(lane.bits().ne(use(List.of(lane)).get(0).bits()));
    }

    /**
     * Guesses at these choices, of old code, so that it does what the new code does with its own.
     *
     * @param goals expressions of the old code, each with one of the new code that it should equal
     */
    public Substitution imitate(Choices newCode, Map<Expr, Expr> goals) {
        Map<Expr, Expr> solved = new Unifier(variables()).solve(goals);
        Map<Occasion, Deque<Expr>> precedents = new HashMap<>();
        newCode.occasions.forEach((variable, occasion) -> {
            for (Occasion key : new HashSet<>(List.of(occasion, occasion.on(List.of())))) {
                precedents
                        .computeIfAbsent(key, unused -> new ArrayDeque<>())
                        .add(newCode.effects.getOrDefault(variable, variable));
            }
        });
        Substitution guess = new Substitution();
        occasions.forEach((variable, occasion) -> {
            List<Expr> operands = occasion.operands().stream().map(guess::apply).toList();
            Expr value = operands.isEmpty() ? null : next(precedents.get(occasion.on(operands)));
            Expr inTurn = next(precedents.get(occasion.on(List.of())));
            if (value == null && solved.containsKey(variable)) {
                value = guess.apply(solved.get(variable));
            }
            value = value != null ? value : inTurn;
            guess.bind(variable, value != null ? value : pool.constant(variable.sort(), BigInteger.ZERO));
        });
        return guess;
    }

    /** The last one serves again and again. */
    private static @Nullable Expr next(@Nullable Deque<Expr> queue) {
        if (queue == null) {
            return null;
        }
        return queue.size() > 1 ? queue.removeFirst() : queue.getFirst();
    }
}
