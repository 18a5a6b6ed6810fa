package dev.irmill.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program that a test ran to its end, with what it printed. */
public record Command(int exitCode, byte[] output, String errors) {
    private static final int TIMEOUT_SECONDS = 300;

    /** Runs a program with no input. Each word is turned into a string, so paths can be given as they are. */
    public static Command run(Object... words) {
        return runWithInput(new byte[0], words);
    }

    public static Command runWithInput(byte[] input, Object... words) {
        try {
            Path folder = Files.createTempDirectory("irmill-command");
            List<Path> streams = List.of(folder.resolve("in"), folder.resolve("out"), folder.resolve("err"));
            Files.write(streams.get(0), input);
            Process process = new ProcessBuilder(
                            Stream.of(words).map(Object::toString).toList())
                    .redirectInput(streams.get(0).toFile())
                    .redirectOutput(streams.get(1).toFile())
                    .redirectError(streams.get(2).toFile())
                    .start();
            if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly();
                throw new AssertionError(words[0] + " did not finish");
            }
            String errors = new String(Files.readAllBytes(streams.get(2)), StandardCharsets.UTF_8);
            Command finished = new Command(process.exitValue(), Files.readAllBytes(streams.get(1)), errors);
            for (Path stream : streams) {
                Files.delete(stream);
            }
            Files.delete(folder);
            return finished;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    /** Fails the test unless the program exited with 0. */
    public Command succeeded() {
        assertThat(exitCode).as("exit code; it printed: %s", errors).isZero();
        return this;
    }

    public String text() {
        return new String(output, StandardCharsets.UTF_8);
    }
}
