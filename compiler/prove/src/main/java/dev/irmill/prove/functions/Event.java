package dev.irmill.prove.functions;

import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Expr;
import java.util.List;
import java.util.Map;

/**
 * Something that the world sees a function do: a call, a volatile or atomic access, or its end.
 *
 * @param time the number of events before it. What the world answers is an unknown function of this.
 * @param what all that must be the same in both versions, beside the operands
 * @param writes how many of the memory's writes came before it, or -1 if it cannot see memory
 * @param visible the function's own objects that it can see, each with the condition for that
 * @param result what the world answers
 */
record Event(
        Expr happens,
        Expr time,
        String what,
        List<Lane> operands,
        int writes,
        Map<Expr, Expr> visible,
        List<Lane> result) {
    static final int BLIND = -1;
}
