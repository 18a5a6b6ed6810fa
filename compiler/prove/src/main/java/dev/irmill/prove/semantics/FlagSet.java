package dev.irmill.prove.semantics;

import dev.irmill.ir.Instruction;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Pool;

/** An instruction's {@link dev.irmill.ir.Flags}. In a rule, whether one is set can be an unknown. */
public interface FlagSet {
    Expr has(int flag);

    static FlagSet of(Instruction instruction, Pool pool) {
        return flag -> pool.truth(instruction.has(flag));
    }
}
