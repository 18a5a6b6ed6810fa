package dev.irmill.cli.console;

import dev.irmill.pipeline.Failure;

/** Writes errors and warnings to standard error, in the form that editors and build tools recognize. */
public final class Diagnostics {
    private static final String BOLD = "1";
    private static final String RED = "1;31";
    private static final String GREEN = "1;32";
    private static final String MAGENTA = "1;35";

    private final Console console;
    private final boolean stackTraces;

    public Diagnostics(Console console, boolean stackTraces) {
        this.console = console;
        this.stackTraces = stackTraces;
    }

    /** Reports a module's failure, with its source line and a caret where it has a position. */
    public void failure(String module, Failure failure) {
        String place = failure.line() == null ? module : module + ":" + failure.line() + ":" + failure.column();
        error(place, failure.message());
        if (failure.sourceLine() != null && failure.column() != null) {
            console.err().println(Words.printable(failure.sourceLine()));
            console.err().println(indentTo(failure.sourceLine(), failure.column()) + console.styled(GREEN, "^"));
        }
        if (failure.trace() != null) {
            String trace = Words.printable(failure.trace().stripTrailing());
            console.err().println(stackTraces ? trace : "note: --stack-trace shows more");
        }
    }

    public void error(String place, String message) {
        print(place, console.styled(RED, "error:"), message);
    }

    public void warning(String place, String message) {
        print(place, console.styled(MAGENTA, "warning:"), message);
    }

    private void print(String place, String severity, String message) {
        String start = console.styled(BOLD, Words.printable(place) + ":");
        console.err().println(start + " " + severity + " " + Words.printable(message));
    }

    /** Keeps the line's tabs, so that the caret stands right at any tab width. */
    private static String indentTo(String line, int column) {
        StringBuilder indent = new StringBuilder();
        line.codePoints().limit(Math.max(0, column - 1)).forEach(c -> indent.append(c == '\t' ? '\t' : ' '));
        return indent.toString();
    }
}
