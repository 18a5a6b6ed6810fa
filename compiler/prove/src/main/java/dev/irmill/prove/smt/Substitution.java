package dev.irmill.prove.smt;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Replaces parts of expressions. A part must be bound before anything that holds it is rewritten. */
public final class Substitution {
    private final Map<Expr, Expr> results = new HashMap<>();

    public Substitution() {}

    public Substitution(Map<Expr, Expr> replacements) {
        results.putAll(replacements);
    }

    public Substitution bind(Expr part, Expr replacement) {
        results.put(part, replacement);
        return this;
    }

    public Expr apply(Expr expression) {
        Expr result = results.get(expression);
        if (result == null) {
            List<Expr> operands = new ArrayList<>(expression.operands().size());
            for (Expr operand : expression.operands()) {
                operands.add(apply(operand));
            }
            result = expression.with(operands);
            results.put(expression, result);
        }
        return result;
    }
}
