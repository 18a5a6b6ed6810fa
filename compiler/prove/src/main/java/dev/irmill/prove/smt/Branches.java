package dev.irmill.prove.smt;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a formula at its disjunctions, and simplifies each branch by what it then knows. The ways in which a rewrite
 * could be wrong (a trap, poison, another value) often want different methods, and algebra works best on equations that
 * hold outright.
 */
final class Branches {
    private static final int MOST = 48;

    private Branches() {}

    /** Formulas of which one is true exactly when this one is. */
    static List<Expr> of(Expr formula) {
        List<Expr> finished = new ArrayList<>();
        Deque<Expr> open = new ArrayDeque<>(List.of(formula));
        while (!open.isEmpty()) {
            Expr branch = propagate(open.removeFirst());
            Expr alternative = firstAlternative(branch);
            if (alternative != null && finished.size() + open.size() < MOST) {
                open.add(branch.and(alternative));
                open.add(branch.and(alternative.not()));
            } else if (!branch.isFalse()) {
                finished.add(branch);
            }
        }
        return finished;
    }

    private static @Nullable Expr firstAlternative(Expr formula) {
        for (Expr conjunct : conjunctsOf(formula)) {
            if (conjunct.op() == Op.OR) {
                return conjunct.operand(0);
            }
            Expr atom = atomOf(conjunct);
            if (atom.op() == Op.AND
                    || (atom.op() == Op.EQ && atom.operand(0).sort().equals(Sort.BOOL))) {
                return atom.operand(0);
            }
        }
        return null;
    }

    /** The same by the sign of each variable, since the solver's rules for products go by signs. */
    static List<Expr> bySigns(Expr formula) {
        List<Expr> branches = List.of(formula);
        for (Expr variable : formula.parts()) {
            if (variable.isVariable() && variable.width() > 1 && 2 * branches.size() < MOST) {
                branches = branches.stream()
                        .flatMap(each -> Stream.of(
                                each.and(variable.isNegative()),
                                each.and(variable.isNegative().not())))
                        .toList();
            }
        }
        return branches;
    }

    static Set<Expr> conjunctsOf(Expr formula) {
        Set<Expr> conjuncts = new LinkedHashSet<>();
        Set<Expr> seen = new HashSet<>();
        Deque<Expr> waiting = new ArrayDeque<>(List.of(formula));
        while (!waiting.isEmpty()) {
            Expr next = waiting.pop();
            if (!seen.add(next)) {
                continue;
            }
            if (next.op() == Op.AND) {
                next.operands().forEach(waiting::push);
            } else if (next.op() == Op.NOT && next.operand(0).op() == Op.OR) {
                next.operand(0).operands().forEach(operand -> waiting.push(operand.not()));
            } else {
                conjuncts.add(next);
            }
        }
        return conjuncts;
    }

    /** Takes each conjunct for true inside the others, until nothing changes. */
    static Expr propagate(Expr formula) {
        Set<Expr> conjuncts = conjunctsOf(formula);
        Substitution known = new Substitution();
        Pool pool = formula.pool();
        for (Expr conjunct : conjuncts) {
            if (conjuncts.contains(conjunct.not())) {
                return pool.truth(false);
            }
            known.bind(atomOf(conjunct), pool.truth(conjunct.op() != Op.NOT));
        }
        Map<Expr, Expr> definitions = definitionsAmong(conjuncts);
        definitions.forEach((equation, variable) -> known.bind(variable, other(equation, variable)));
        Set<Expr> simpler = new LinkedHashSet<>();
        for (Expr conjunct : conjuncts) {
            Expr atom = atomOf(conjunct);
            Expr inside = definitions.containsKey(conjunct)
                    ? atom
                    : atom.with(atom.operands().stream().map(known::apply).toList());
            simpler.add(conjunct.op() == Op.NOT ? inside.not() : inside);
        }
        return simpler.equals(conjuncts) ? pool.all(conjuncts) : propagate(pool.all(simpler));
    }

    /** Equations that give a variable as a constant or as an older variable, each with that variable. No two overlap. */
    private static Map<Expr, Expr> definitionsAmong(Set<Expr> conjuncts) {
        Map<Expr, Expr> definitions = new HashMap<>();
        Set<Expr> taken = new HashSet<>();
        for (Expr equation : conjuncts) {
            if (equation.op() == Op.EQ && equation.operand(0).isVariable() && !taken.contains(equation.operand(0))) {
                Expr right = equation.operand(1);
                if (right.isConstant() || (right.isVariable() && !taken.contains(right))) {
                    definitions.put(equation, right.isConstant() ? equation.operand(0) : right);
                    taken.addAll(equation.operands());
                }
            }
        }
        return definitions;
    }

    private static Expr other(Expr equation, Expr side) {
        return equation.operand(equation.operand(0).equals(side) ? 1 : 0);
    }

    private static Expr atomOf(Expr literal) {
        return literal.op() == Op.NOT ? literal.operand(0) : literal;
    }
}
