package dev.irmill.prove.smt;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides a formula by whichever of several methods finishes first.
 *
 * <p>Turning bit vectors into a circuit decides anything, but a wide multiplier or a few shifters defeat it. The other
 * methods each suit some of those formulas. All take turns, each round with more time than the last. Of those that
 * take a formula whole, the one that last succeeded goes first: a rule's next width, or a split's next case, mostly
 * wants the same.
 */
public final class Strategy {
    private static final Duration FIRST_TURN = Duration.ofMillis(100);
    private static final int GROWTH = 4;

    /** How many turns all cases of a split get together. */
    private static final int TURNS_FOR_CASES = 10;

    private static final Set<Op> LINEAR = EnumSet.of(Op.ADD, Op.SUB, Op.ULT, Op.SLT);

    private enum Method {
        SINGLE_BITS,
        SIGNED_INTEGERS,
        UNSIGNED_INTEGERS,
        ABSTRACTION,
        CIRCUIT
    }

    /** What a problem is split into next. */
    private enum Split {
        BRANCHES,
        SIGNS,
        CASES,
        CASES_AGAIN,
        NONE
    }

    private final Solver solver;
    private final List<Method> order = new ArrayList<>(List.of(Method.values()));

    public Strategy(Solver solver) {
        this.solver = solver;
    }

    /** @param wanted bit vectors and conditions whose values the answer is to give */
    public Answer decide(Expr formula, Collection<Expr> wanted, Deadline deadline) {
        Problem problem = new Problem(Branches.propagate(formula), wanted, Split.BRANCHES);
        Duration longest = Duration.ofMillis(deadline.millisLeft()).multipliedBy(GROWTH);
        Duration turn = FIRST_TURN;
        Answer answer = problem.attempt(turn, deadline);
        while (answer.isUnknown() && !deadline.hasPassed() && turn.compareTo(longest) < 0) {
            turn = turn.multipliedBy(GROWTH);
            answer = problem.attempt(turn, deadline);
        }
        return answer;
    }

    /** Asks the solver itself about a formula that must hold for all values of some variables. */
    Answer decideForAll(Expr formula, List<Expr> universal, Collection<Expr> wanted, Deadline deadline) {
        return solver.check(formula, universal, wanted, deadline);
    }

    private static boolean isLinear(Expr part) {
        return LINEAR.contains(part.op()) && part.operand(0).width() > Byte.SIZE;
    }

    /** A formula, with the methods that may still decide it and the parts that are still open. */
    private final class Problem {
        private final Expr formula;
        private final Collection<Expr> wanted;
        private final Split split;
        private final Set<Method> hopeful = EnumSet.of(Method.CIRCUIT);
        private final boolean hasWideProduct;
        private @Nullable Deque<Problem> parts;

        Problem(Expr formula, Collection<Expr> wanted, Split split) {
            this.formula = formula;
            this.wanted = wanted;
            this.split = split;
            List<Expr> all = formula.parts();
            all.forEach(this::consider);
            if (all.stream().anyMatch(Strategy::isLinear) && !hopeful.contains(Method.SIGNED_INTEGERS)) {
                hopeful.add(Method.UNSIGNED_INTEGERS);
                if (all.stream()
                        .anyMatch(
                                part -> part.op() == Op.ASHR && !part.operand(1).isConstant())) {
                    hopeful.add(Method.SIGNED_INTEGERS);
                }
            }
            hasWideProduct = all.stream().anyMatch(part -> part.op().isProduct() && part.width() > Short.SIZE);
        }

        private void consider(Expr part) {
            Op op = part.op();
            if (op == Op.TRAILING_ZEROS && part.width() > Short.SIZE) {
                hopeful.add(Method.SINGLE_BITS);
            } else if (op.rounds()) {
                hopeful.add(Method.ABSTRACTION);
            } else if (op.isShift()
                    && part.width() > Short.SIZE
                    && !part.operand(1).isConstant()) {
                hopeful.add(Method.SINGLE_BITS);
            } else if (op.isProduct() && part.operand(0).width() > 1) {
                boolean signed = op == Op.SDIV || op == Op.SREM || op == Op.SMUL_OVERFLOWS;
                hopeful.add(signed ? Method.SIGNED_INTEGERS : Method.UNSIGNED_INTEGERS);
                hopeful.add(Method.ABSTRACTION);
            }
        }

        Answer attempt(Duration turn, Deadline deadline) {
            Answer answer = formula.isFalse() ? Answer.NEVER : Answer.UNKNOWN;
            // Branches are easier than the whole, so the whole gets only one turn.
            if (answer.isUnknown() && (parts == null || !isBranching())) {
                answer = attemptWhole(turn, deadline);
            }
            return answer.isUnknown() && !deadline.hasPassed() ? attemptParts(turn, deadline) : answer;
        }

        private boolean isBranching() {
            return split == Split.BRANCHES || split == Split.SIGNS;
        }

        private Answer attemptWhole(Duration turn, Deadline deadline) {
            boolean hasRivals = hopeful.size() > 1;
            for (Method method : List.copyOf(order)) {
                Duration time = method == Method.CIRCUIT && hasWideProduct ? turn.dividedBy(GROWTH) : turn;
                Answer answer = hopeful.contains(method) ? apply(method, deadline.atMost(time)) : Answer.UNKNOWN;
                if (answer.isNever() && hasRivals) {
                    order.remove(method);
                    order.add(0, method);
                }
                if (!answer.isUnknown()) {
                    return answer;
                }
            }
            return Answer.UNKNOWN;
        }

        private Answer apply(Method method, Deadline deadline) {
            if (method == Method.CIRCUIT) {
                return solver.check(formula, List.of(), wanted, deadline);
            }
            // This is true whenever the formula is, so it can only show that the formula never is.
            Expr simpler = Polynomials.settle(Branches.propagate(Powers.expose(formula)));
            Expr implied = switch (method) {
                case SINGLE_BITS -> IntegerTranslation.of(SingleBits.of(simpler), false);
                case ABSTRACTION -> Abstraction.of(simpler);
                default -> IntegerTranslation.of(simpler, method == Method.SIGNED_INTEGERS);
            };
            Answer answer = solver.check(implied, List.of(), List.of(), deadline);
            if (answer.isSometimes()) {
                hopeful.remove(method);
            }
            return answer.isNever() ? answer : Answer.UNKNOWN;
        }

        /** Goes through the parts until one needs a longer turn, or all together have had many. */
        private Answer attemptParts(Duration turn, Deadline deadline) {
            Deque<Problem> open = parts != null ? parts : split(turn);
            if (open == null) {
                return Answer.UNKNOWN;
            }
            parts = open;
            Deadline share = isBranching() ? deadline : deadline.atMost(turn.multipliedBy(TURNS_FOR_CASES));
            while (!open.isEmpty()) {
                Answer answer =
                        share.hasPassed() ? Answer.UNKNOWN : open.getFirst().attempt(turn, deadline);
                if (!answer.isNever()) {
                    return answer;
                }
                open.removeFirst();
            }
            return Answer.NEVER;
        }

        private @Nullable Deque<Problem> split(Duration turn) {
            Deque<Problem> open = new ArrayDeque<>();
            if (split == Split.BRANCHES) {
                for (Expr branch : Branches.of(formula)) {
                    Set<Op> used = branch.parts().stream().map(Expr::op).collect(Collectors.toSet());
                    boolean dividesSigned = (used.contains(Op.SDIV) || used.contains(Op.SREM))
                            && !used.contains(Op.SHL)
                            && !used.contains(Op.BIT_AND);
                    open.add(new Problem(branch, wanted, dividesSigned ? Split.SIGNS : Split.CASES));
                }
                return open;
            }
            if (split == Split.SIGNS) {
                Branches.bySigns(formula).forEach(branch -> open.add(new Problem(branch, wanted, Split.CASES)));
                return open;
            }
            boolean tooEarly = split == Split.CASES_AGAIN && turn.compareTo(FIRST_TURN.multipliedBy(GROWTH)) <= 0;
            List<Expr> cases = split == Split.NONE || tooEarly ? List.of() : Cases.of(formula);
            for (Expr each : cases) {
                // The last case still holds the variable, and would only be split on it again.
                boolean last = open.size() == cases.size() - 1;
                open.add(
                        new Problem(each, wanted, last || split == Split.CASES_AGAIN ? Split.NONE : Split.CASES_AGAIN));
            }
            return open.isEmpty() ? null : open;
        }
    }
}
