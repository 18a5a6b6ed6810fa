package dev.irmill.prove.smt;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Splits a formula on a variable of which few values matter: a number that is tested for being a power of two, a
 * shift amount, or a narrow factor. One last case covers all other values, so a poor pick costs time and nothing else.
 */
final class Cases {
    private Cases() {}

    /** Formulas of which one is true whenever this one is; none if there is nothing to split on. */
    static List<Expr> of(Expr formula) {
        Map<Expr, Integer> shifts = new LinkedHashMap<>();
        Map<Expr, Integer> factors = new LinkedHashMap<>();
        for (Expr part : formula.parts()) {
            if (part.op() == Op.BIT_AND && clearsLowestBit(part)) {
                Expr variable = part.operand(0);
                return split(
                        formula,
                        variable,
                        variable.width(),
                        i -> variable.pool().bits(variable.width(), BigInteger.ONE.shiftLeft(i)));
            }
            if (part.op().isShift()) {
                part.operand(1).parts().stream()
                        .filter(amount -> amount.isVariable() && amount.width() > 1)
                        .forEach(amount -> shifts.merge(amount, 1, Integer::sum));
            }
            if (part.op().isProduct()
                    && part.operand(1).isVariable()
                    && part.operand(1).width() <= Byte.SIZE) {
                factors.merge(part.operand(1), 1, Integer::sum);
            }
        }
        if (shifts.isEmpty() && factors.isEmpty()) {
            return List.of();
        }
        Expr busiest = Collections.max((shifts.isEmpty() ? factors : shifts).entrySet(), Map.Entry.comparingByValue())
                .getKey();
        return split(formula, busiest, shifts.isEmpty() ? 1 << busiest.width() : busiest.width(), busiest::like);
    }

    private static boolean clearsLowestBit(Expr and) {
        Expr variable = and.operand(0);
        return variable.isVariable() && and.operand(1).equals(variable.add(-1));
    }

    private static List<Expr> split(Expr formula, Expr variable, int count, IntFunction<Expr> values) {
        List<Expr> cases = new ArrayList<>();
        Expr rest = formula;
        for (int i = 0; i < count; i++) {
            Expr value = values.apply(i);
            cases.add(new Substitution().bind(variable, value).apply(formula).and(variable.eq(value)));
            rest = rest.and(variable.ne(value));
        }
        cases.add(rest);
        return cases;
    }
}
