package dev.irmill.prove.smt;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Looks for values of a formula's variables that make it true whatever values an opponent gives to the others, its
 * <em>replies</em>.
 *
 * <p>Solvers are poor at quantifiers, and a good reply is mostly obvious. So the formula is first asked under one guess
 * at the replies, as expressions of the other variables. If it is never true then, the game is lost. If values make it
 * true, replies are sought that defeat those values. Without any the values win; otherwise the replies become a further
 * guess, with each number replaced by an expression that had that value. Only when this does not end is the quantifier
 * left to the solver.
 */
public final class Game {
    private static final int MOST_ROUNDS = 12;

    private final Strategy strategy;
    private final Expr formula;
    private final Expr facts;
    private final List<Expr> replies;

    /** The variables and unknown functions that do not depend on replies. */
    private final List<Expr> moves = new ArrayList<>();

    /** @param facts what is true for any replies. The opponent cannot win by making it false. */
    public Game(Strategy strategy, Expr formula, Expr facts, Collection<Expr> replies) {
        this.facts = facts;
        this.strategy = strategy;
        this.formula = formula;
        Set<Expr> dependent = new HashSet<>(replies);
        this.replies = new ArrayList<>();
        for (Expr part : Expr.partsOf(List.of(formula, facts))) {
            if (dependent.contains(part)) {
                this.replies.add(part);
            } else if (part.operands().stream().anyMatch(dependent::contains)) {
                dependent.add(part);
            } else if (part.op() == Op.UNKNOWN) {
                moves.add(part);
            }
        }
    }

    /**
     * Whether there are winning values.
     *
     * @param guess replaces every reply
     * @param likely expressions without replies, which a good reply may copy
     * @param wanted expressions whose values the answer is to give
     */
    public Answer play(Substitution guess, List<Expr> likely, Collection<Expr> wanted, Deadline deadline) {
        Expr open = guess.apply(formula.and(facts));
        Map<Expr, Expr> guessed = new LinkedHashMap<>();
        wanted.forEach(each -> guessed.put(each, guess.apply(each)));
        Answer answer = search(open, likely, guessed.values(), deadline);
        if (!answer.isSometimes()) {
            return answer;
        }
        guessed.replaceAll((each, asked) -> answer.valueOf(asked));
        return new Answer(answer.kind(), guessed);
    }

    private Answer search(Expr first, List<Expr> likely, Collection<Expr> wanted, Deadline deadline) {
        if (replies.isEmpty()) {
            return strategy.decide(first, wanted, deadline);
        }
        Expr open = first;
        Set<Expr> asked = new LinkedHashSet<>(likely);
        asked.addAll(moves);
        asked.addAll(wanted);
        for (int round = 0; round < MOST_ROUNDS; round++) {
            Answer attempt = strategy.decide(open, asked, deadline);
            if (!attempt.isSometimes()) {
                return attempt;
            }
            Substitution played = new Substitution();
            moves.forEach(move -> played.bind(move, attempt.valueOf(move)));
            Answer defence = strategy.decide(played.apply(facts.and(formula.not())), replies, deadline);
            if (!defence.isSometimes()) {
                return defence.isNever() ? attempt : defence;
            }
            Substitution learned = new Substitution();
            replies.forEach(reply -> learned.bind(reply, generalize(defence.valueOf(reply), asked, attempt)));
            open = open.and(learned.apply(formula.and(facts)));
        }
        return strategy.decideForAll(open.and(formula), replies, wanted, deadline);
    }

    /** A single bit stays as it is, since both of its values are soon tried. */
    private static Expr generalize(Expr value, Set<Expr> candidates, Answer attempt) {
        return candidates.stream()
                .filter(candidate ->
                        value.width() > 1 && attempt.valueOf(candidate).equals(value))
                .findFirst()
                .orElse(value);
    }
}
