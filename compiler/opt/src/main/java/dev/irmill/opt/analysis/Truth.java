package dev.irmill.opt.analysis;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import org.jspecify.annotations.Nullable;

/** What an analysis can say about a condition. */
public enum Truth {
    FALSE,
    TRUE,
    UNKNOWN;

    public static Truth of(boolean value) {
        return value ? TRUE : FALSE;
    }

    /** The answer of a compare whose operands can only have these {@link Predicate#outcomes() outcomes}. */
    public static Truth ofOutcomes(Predicate predicate, int possible) {
        if ((possible & ~predicate.outcomes()) == 0) {
            return TRUE;
        }
        return (possible & predicate.outcomes()) == 0 ? FALSE : UNKNOWN;
    }

    public boolean isKnown() {
        return this != UNKNOWN;
    }

    public Truth not() {
        return isKnown() ? of(this == FALSE) : UNKNOWN;
    }

    /** This answer as a constant of a boolean type; null if it is unknown. */
    public @Nullable Constant toConstant(Type type) {
        return isKnown() ? Constants.integer(type, this == TRUE ? 1 : 0) : null;
    }
}
