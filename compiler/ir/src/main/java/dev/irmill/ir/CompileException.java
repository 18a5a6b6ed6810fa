package dev.irmill.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The failure of one module. The message is for its user, and holds no position: that is given apart. */
public final class CompileException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * A place in a text file.
     *
     * @param line counted from 1
     * @param column counted from 1, in characters
     * @param text the line itself, for showing with a caret; a very long one is cut
     */
    public record Position(int line, int column, String text) {}

    /**
     * The parts of a refusal's message, so that refusals of one construct can be counted.
     *
     * @param place such as {@code function @f}; empty for the module as a whole
     * @param advice may be empty
     */
    public record Refused(String construct, String place, String advice) {}

    private final FailureKind kind;
    private final transient @Nullable Position position;
    private transient @Nullable Refused refused;

    public CompileException(FailureKind kind, String message, @Nullable Position position, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
        this.position = position;
    }

    public static CompileException invalid(String message) {
        return new CompileException(FailureKind.INVALID_INPUT, message, null, null);
    }

    public static CompileException unsupported(String message) {
        return new CompileException(FailureKind.UNSUPPORTED, message, null, null);
    }

    /** Refuses a construct by name, and says where it is. */
    public static CompileException unsupported(String construct, Global where) {
        return unsupported(construct, where, "");
    }

    /** The same with advice, which may be empty. Without a place, the construct is the whole module's. */
    public static CompileException unsupported(String construct, @Nullable Global where, String advice) {
        String place = where == null ? "" : (where instanceof Function ? "function " : "global ") + where;
        CompileException refusal = unsupported(construct + " is not supported"
                + (place.isEmpty() ? "" : ", in " + place) + (advice.isEmpty() ? "" : ": " + advice));
        refusal.refused = new Refused(construct, place, advice);
        return refusal;
    }

    public static CompileException limit(String message) {
        return new CompileException(FailureKind.LIMIT, message, null, null);
    }

    /**
     * What to report for anything thrown while a pass or stage ran: a failure as it is, an exhausted stack or heap as
     * a limit, and all else as a fault of the compiler's own.
     */
    public static CompileException during(String pass, @Nullable Global where, Throwable thrown) {
        if (thrown instanceof CompileException failure) {
            return failure;
        }
        String place = where == null ? pass : pass + " on " + where;
        if (thrown instanceof StackOverflowError || thrown instanceof OutOfMemoryError) {
            String resource = thrown instanceof StackOverflowError ? "stack" : "heap";
            return new CompileException(FailureKind.LIMIT, "out of " + resource + " in " + place, null, thrown);
        }
        return new CompileException(
                FailureKind.INTERNAL_ERROR, "internal error in " + place + ": " + thrown, null, thrown);
    }

    public FailureKind kind() {
        return kind;
    }

    public @Nullable Position position() {
        return position;
    }

    /** Null unless this refuses one construct by name. */
    public @Nullable Refused refused() {
        return refused;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNullElse(super.getMessage(), "");
    }
}
