package dev.irmill.ir.interp;

import dev.irmill.ir.Type;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a run ended, with all that the world saw of it. */
public final class Outcome {
    /** The first three are the ways in which a well-defined run ends. */
    public enum Kind {
        RETURNED,
        UNWOUND,
        /** It called a function that does not return. */
        EXITED,
        /** In a run that keeps all choices open, this says that some choice may lead there. */
        UNDEFINED_BEHAVIOR,
        /** Its course depends on a choice that is kept open. */
        UNDETERMINED,
        /** It ran out of steps, call depth or memory. */
        LIMIT,
        UNSUPPORTED
    }

    final Run run;
    final Type type;
    private final Kind kind;
    private final @Nullable Datum value;
    private final String reason;

    Outcome(Run run, Kind kind, @Nullable Datum value, Type type, String reason) {
        this.run = run;
        this.kind = kind;
        this.value = value;
        this.type = type;
        this.reason = reason;
    }

    public Kind kind() {
        return kind;
    }

    /** What was returned; null for {@code void} and for other ends. */
    public @Nullable Datum value() {
        return value;
    }

    /** Why the run ended, if it did not return. */
    public String reason() {
        return reason;
    }

    public long steps() {
        return run.steps;
    }

    /** Whether the run came to a well-defined end, so that another can be held to it. */
    public boolean isConclusive() {
        return kind == Kind.RETURNED || kind == Kind.UNWOUND || kind == Kind.EXITED;
    }

    /** The first thing in this outcome that the source's does not allow, in words; null if there is none, as when the source's is not conclusive. */
    public @Nullable String differenceFrom(Outcome source) {
        if (!source.isConclusive() || kind == Kind.UNSUPPORTED || kind == Kind.UNDETERMINED) {
            return null;
        }
        return Refinement.difference(source, this);
    }

    @Override
    public String toString() {
        String words = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        if (value != null) {
            return words + " " + value;
        }
        return reason.isEmpty() ? words : words + " (" + reason + ")";
    }
}
