package dev.irmill.cli.console;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A command's streams and environment.
 *
 * @param interactive whether a person watches standard error
 * @param isWholeProcess whether the JVM ends when the command does
 */
public record Console(
        InputStream in,
        PrintStream out,
        PrintStream err,
        Map<String, String> environment,
        boolean interactive,
        boolean isWholeProcess) {
    /** Everything compiled, or the question was answered. */
    public static final int OK = 0;

    /** Some module failed, or a threshold was passed. */
    public static final int FAILED = 1;

    /** Wrong usage, or no service. */
    public static final int REFUSED = 2;

    private static final int BUFFER_BYTES = 1 << 16;

    /** For a command in a process that outlives it. */
    public Console(
            InputStream in, PrintStream out, PrintStream err, Map<String, String> environment, boolean interactive) {
        this(in, out, err, environment, interactive, false);
    }

    /** This process's own. Java cannot tell whether standard error is a terminal, so the launcher says. */
    public static Console system() {
        OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), BUFFER_BYTES);
        return new Console(
                System.in,
                new PrintStream(out, false, StandardCharsets.UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                System.getenv(),
                Boolean.getBoolean("irmill.terminal"),
                true);
    }

    /** An environment variable; null if it is unset or empty. */
    public @Nullable String variable(String name) {
        String value = environment.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** Copies to standard output, and stops when that fails, as it does on a full disk or a closed pipe. */
    public void copyOut(InputStream content) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int read = content.read(buffer); read >= 0; read = content.read(buffer)) {
            out.write(buffer, 0, read);
            if (out.checkError()) {
                throw new IOException("cannot write to standard output");
            }
        }
    }

    /** The text in a colour for standard error, if it goes to a terminal. */
    String styled(String ansiCode, String text) {
        return interactive && variable("NO_COLOR") == null ? "\033[" + ansiCode + "m" + text + "\033[0m" : text;
    }
}
