package dev.irmill.prove.smt;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Writes each variable that a formula requires to be a power of two as {@code 1 << n}, for a new variable n. */
final class Powers {
    /** A variable, or its negation. Each undoes itself. */
    private static final List<UnaryOperator<Expr>> FORMS =
            List.of(value -> value, value -> value.like(0).sub(value));

    private Powers() {}

    /** A formula that can be true exactly if this one can. */
    static Expr expose(Expr formula) {
        Set<Expr> kept = Branches.conjunctsOf(formula);
        Set<Expr> replaced = new HashSet<>();
        Substitution shifts = new Substitution();
        for (Expr variable : formula.parts()) {
            if (variable.isVariable() && variable.sort().kind() == Sort.Kind.BITS && variable.width() > 1) {
                for (UnaryOperator<Expr> form : FORMS) {
                    Expr value = form.apply(variable);
                    List<Expr> tests =
                            List.of(value.and(value.add(-1)).eq(0), value.eq(0).not());
                    if (kept.containsAll(tests) && replaced.add(variable)) {
                        Expr exponent = formula.pool().fresh("exponent", variable.sort());
                        tests.forEach(kept::remove);
                        kept.add(exponent.isBelow(variable.width()));
                        shifts.bind(variable, form.apply(variable.like(1).apply(Op.SHL, exponent)));
                    }
                }
            }
        }
        return shifts.apply(formula.pool().all(kept));
    }
}
