package dev.irmill.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Why a module did not compile, as it is stored and shown.
 *
 * @param kind a {@link FailureKind}'s label
 * @param line null, as are the column and the source line, if the cause has no place in a text file
 * @param trace the stack trace of an internal error, or a toolchain's command and what it printed
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record Failure(
        String kind,
        String message,
        @Nullable Integer line,
        @Nullable Integer column,
        @Nullable String sourceLine,
        @Nullable String trace) {
    private static final int MAX_MESSAGE = 2_000;
    private static final int MAX_TRACE = 8_000;

    /** An intrinsic's name is kept: it is often the cause itself. */
    private static final Pattern NAME = Pattern.compile("([@%])(?!llvm\\.)(?:\"[^\"]*\"|[-\\w$.]+)");

    private static final Pattern NUMBER = Pattern.compile("(?<![\\w.])-?\\d+(?:\\.\\d+)?\\b");
    private static final Pattern OWN_FRAME = Pattern.compile("\\tat dev\\.irmill\\.\\S*\\((\\S+)\\)");

    /** The cause of a failure in another program: how it was run and what it printed, to be kept as the trace. */
    public static final class Transcript extends Exception {
        private static final long serialVersionUID = 1;

        public Transcript(String text) {
            super(text, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
        }
    }

    /** Cuts texts to sizes that a parcel's worth of failures fits in one message. */
    public Failure {
        message = Texts.storable(message, trace == null ? MAX_MESSAGE + MAX_TRACE : MAX_MESSAGE);
        sourceLine = sourceLine == null ? null : Texts.storable(sourceLine, MAX_MESSAGE);
        trace = trace == null ? null : Texts.storable(trace, MAX_TRACE);
    }

    public static Failure of(FailureKind kind, String message) {
        return new Failure(kind.label(), message, null, null, null, null);
    }

    public static Failure of(CompileException failure) {
        String kind = failure.kind().label();
        String trace = traceOf(failure);
        CompileException.Position at = failure.position();
        return at == null
                ? new Failure(kind, failure.getMessage(), null, null, null, trace)
                : new Failure(kind, failure.getMessage(), at.line(), at.column(), at.text(), trace);
    }

    /**
     * The message, less the names and numbers that vary from module to module. Two faults of the compiler can have one
     * message, so the place that threw is part of it.
     */
    public String cause() {
        String cause = nameless();
        Matcher frame = OWN_FRAME.matcher(Objects.requireNonNullElse(trace, ""));
        return frame.find() ? cause + " (" + frame.group(1) + ")" : cause;
    }

    /** Whether the two are of one kind and say the same but for names and numbers, wherever they were thrown. */
    public boolean isLike(Failure other) {
        return kind.equals(other.kind) && nameless().equals(other.nameless());
    }

    private String nameless() {
        String nameless = NAME.matcher(message.lines().findFirst().orElse("")).replaceAll("$1…");
        return NUMBER.matcher(nameless).replaceAll("N");
    }

    private static @Nullable String traceOf(CompileException failure) {
        if (failure.getCause() instanceof Transcript transcript) {
            return transcript.getMessage();
        }
        if (failure.kind() != FailureKind.INTERNAL_ERROR) {
            return null;
        }
        StringWriter text = new StringWriter();
        Objects.requireNonNullElse(failure.getCause(), failure).printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
