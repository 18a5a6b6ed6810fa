package dev.irmill.prove.semantics;

import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import dev.irmill.prove.smt.Sort;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds values for variables that may make expressions equal, by undoing the operations above them. Only a guess. */
final class Unifier {
    private final Set<Expr> variables;
    private final Set<Expr> dependent;
    private final Set<Expr> visited = new HashSet<>();
    private final Map<Expr, Expr> solved = new HashMap<>();

    Unifier(Set<Expr> variables) {
        this.variables = variables;
        this.dependent = new HashSet<>(variables);
    }

    /**
     * A variable's value may hold older variables.
     *
     * @param goals expressions, each with one that it should equal and that holds none of the variables
     */
    Map<Expr, Expr> solve(Map<Expr, Expr> goals) {
        for (Expr part : Expr.partsOf(goals.keySet())) {
            if (part.operands().stream().anyMatch(dependent::contains)) {
                dependent.add(part);
            }
        }
        goals.forEach(this::unify);
        return solved;
    }

    private void unify(Expr open, Expr goal) {
        if (!dependent.contains(open) || !open.sort().equals(goal.sort()) || !visited.add(open)) {
            return;
        }
        if (variables.contains(open)) {
            solved.put(open, goal);
            return;
        }
        if (open.op() == goal.op()
                && open.op() != Op.ITE
                && open.op() != Op.ENCODE
                && differOnlyInVariables(open, goal)) {
            for (int i = 0; i < open.operands().size(); i++) {
                unify(open.operand(i), goal.operand(i));
            }
            return;
        }
        Expr first = open.operand(0);
        Expr last = open.operand(open.operands().size() - 1);
        switch (open.op()) {
            case ITE -> {
                if (last.sort().kind() == Sort.Kind.BITS && open.operand(1).equals(FloatBits.negate(last))) {
                    flipIf(first, FloatBits.sign(last).ne(FloatBits.sign(goal)));
                }
                unify(last, goal);
                unify(open.operand(1), goal);
            }
            case ENCODE, BIT_OR, BIT_AND -> {
                unify(first, goal);
                unify(last, goal);
            }
            case ADD, SUB, BIT_XOR -> undo(open.op(), first, last, goal);
            case CONCAT -> {
                unify(first, goal.extract(last.width(), first.width()));
                unify(last, goal.extract(0, last.width()));
            }
            case SIGN_EXTEND -> unify(first, goal.extract(0, first.width()));
            case EXTRACT -> {
                Expr wide = goal.resize(first.width(), false);
                unify(first, wide.apply(Op.SHL, wide.like(open.number().longValue())));
            }
            default -> {}
        }
    }

    /** The choice of a zero's sign is the last conjunct of the condition for negating it. */
    private void flipIf(Expr condition, Expr wanted) {
        if (condition.op() == Op.AND && variables.contains(condition.operand(1))) {
            solved.put(condition.operand(1), wanted);
        }
    }

    private boolean differOnlyInVariables(Expr open, Expr goal) {
        return open.operands().size() == goal.operands().size()
                && IntStream.range(0, open.operands().size())
                        .allMatch(i -> dependent.contains(open.operand(i))
                                || open.operand(i).equals(goal.operand(i)));
    }

    private void undo(Op op, Expr left, Expr right, Expr goal) {
        if (!dependent.contains(left)) {
            unify(right, op == Op.ADD ? goal.sub(left) : left.apply(op, goal));
        } else if (!dependent.contains(right)) {
            unify(left, op == Op.SUB ? goal.add(right) : goal.apply(op == Op.ADD ? Op.SUB : op, right));
        } else {
            unify(left, goal);
            unify(right, goal.like(0));
        }
    }
}
