package dev.irmill.prove.rules;

import dev.irmill.prove.semantics.Choices;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Expr;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What a variable or constant of a rule stands for: poison, or a set of values of which each use may see any. A value
 * that comes from undef is such a set, and a result that reads it n times cannot tell it from a set of n.
 */
record Input(List<Expr> members, Expr poison) {
    static Input constant(Expr value) {
        return new Input(List.of(value), value.pool().truth(false));
    }

    Expr first() {
        return members.get(0);
    }

    Lane lane(Choices choices) {
        Expr bits = first();
        for (Expr other : members.subList(1, members.size())) {
            bits = choices.undef(1).eq(1).pick(other, bits);
        }
        return new Lane(bits, poison);
    }

    /** Whether an analysis may say this of the value. Of poison it may say anything. */
    Expr has(UnaryOperator<Expr> property) {
        return poison.or(poison.pool().all(members.stream().map(property).toList()));
    }
}
