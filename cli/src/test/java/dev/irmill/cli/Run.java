package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.cli.console.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Stream;

/** One command line that ran in this JVM, with what it printed. */
record Run(int exitCode, String out, String err) {
    static Run of(Object... words) {
        return with("", Map.of(), words);
    }

    static Run with(String input, Map<String, String> environment, Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                new PrintStream(out, true, StandardCharsets.UTF_8),
                new PrintStream(err, true, StandardCharsets.UTF_8),
                environment,
                false);
        int exitCode =
                Irmill.run(console, Stream.of(words).map(Object::toString).toArray(String[]::new));
        return new Run(exitCode, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    Run exited(int expected) {
        assertThat(exitCode).as("exit code; it printed: %s", err).isEqualTo(expected);
        return this;
    }
}
