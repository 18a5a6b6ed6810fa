package dev.irmill.cli.reduce;

import dev.irmill.pipeline.reduce.Reducer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.file.PathUtils;

/** Asks a user's program about each candidate. It gets a file of its own, in a folder that is removed at the end. */
final class ScriptTest implements Reducer.Test, AutoCloseable {
    private final List<String> command;
    private final Duration timeLimit;
    private final Path folder = Files.createTempDirectory("irmill-reduce");
    private final AtomicInteger files = new AtomicInteger();

    ScriptTest(List<String> command, Duration timeLimit) throws IOException {
        this.command = command;
        this.timeLimit = timeLimit;
    }

    @Override
    public boolean holds(byte[] candidate) {
        Path file = folder.resolve("candidate-" + files.incrementAndGet() + ".ll");
        try {
            Files.write(file, candidate);
            boolean interesting = accepts(file);
            Files.deleteIfExists(file);
            return interesting;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the reduction was interrupted");
        }
    }

    private boolean accepts(Path file) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(command);
        words.add(file.toString());
        Process process = new ProcessBuilder(words)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            return process.waitFor(timeLimit.toNanos(), TimeUnit.NANOSECONDS) && process.exitValue() == 0;
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> descendants = process.descendants().toList();
                process.destroyForcibly();
                descendants.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    @Override
    public void close() throws IOException {
        PathUtils.deleteDirectory(folder);
    }
}
