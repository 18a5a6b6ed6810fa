package dev.irmill.ir.interp;

/** Ends a run, or unwinds its stack, before its function returns. */
final class Halt extends RuntimeException {
    private static final long serialVersionUID = 1;

    final Outcome.Kind kind;
    final String reason;

    Halt(Outcome.Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
        this.reason = reason;
    }

    static Halt undefined(String reason) {
        return new Halt(Outcome.Kind.UNDEFINED_BEHAVIOR, reason);
    }

    static Halt undetermined(String reason) {
        return new Halt(Outcome.Kind.UNDETERMINED, reason);
    }

    static Halt unsupported(String construct) {
        return new Halt(Outcome.Kind.UNSUPPORTED, construct);
    }
}
