package dev.irmill.prove.smt;

import java.util.Map;
import java.util.Objects;

/**
 * Whether a formula can be true.
 *
 * @param values if it can, a constant for each expression that was asked about
 */
public record Answer(Kind kind, Map<Expr, Expr> values) {
    public static final Answer NEVER = new Answer(Kind.NEVER, Map.of());
    public static final Answer UNKNOWN = new Answer(Kind.UNKNOWN, Map.of());

    public enum Kind {
        NEVER,
        SOMETIMES,
        UNKNOWN
    }

    public boolean isNever() {
        return kind == Kind.NEVER;
    }

    public boolean isSometimes() {
        return kind == Kind.SOMETIMES;
    }

    public boolean isUnknown() {
        return kind == Kind.UNKNOWN;
    }

    public Expr valueOf(Expr asked) {
        return Objects.requireNonNull(values.get(asked));
    }
}
