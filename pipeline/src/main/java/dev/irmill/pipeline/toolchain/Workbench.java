package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * A scratch folder in which a toolchain's programs run on one module: with an empty environment, and limits
 * that the kernel enforces. All that they print goes to a file, so the limit on a file's size also stops a flood.
 */
final class Workbench implements AutoCloseable {
    static final String INPUT = "input.ll";

    private static final String DIAGNOSTICS = "diagnostics.txt";
    private static final int MAX_DIAGNOSTICS = 32 << 10;
    private static final long POLL_MILLIS = 100;

    /** Past the job's deadline, so this ends only a program whose worker has died. */
    private static final Duration CPU_MARGIN = Duration.ofSeconds(30);

    private final Toolchain toolchain;
    private final Job job;
    private final Path folder;

    Workbench(Toolchain toolchain, byte[] input, Job job) throws IOException {
        this.toolchain = toolchain;
        this.job = job;
        this.folder = Files.createTempDirectory("irmill-" + toolchain.name() + "-");
        try {
            Files.write(folder.resolve(INPUT), input);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Runs a program to its end, and returns the start of what it printed. A failure is a {@link CompileException}. */
    String run(String program, List<String> arguments) throws IOException {
        return run(program, arguments, UnaryOperator.identity());
    }

    /** The same, entering in a log what the run cost and what LLVM counted. */
    String measure(String program, List<String> arguments, PassLog log) throws IOException {
        List<String> counting = new ArrayList<>(arguments);
        counting.addAll(LlvmStatistics.ARGUMENTS);
        String printed = run(program, counting, toolchain.meter()::around);
        toolchain.meter().enter(folder, log);
        LlvmStatistics.enter(text(LlvmStatistics.FILE), log);
        return printed;
    }

    private String run(String program, List<String> arguments, UnaryOperator<List<String>> wrapper) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "prlimit",
                "--core=0",
                "--as=" + toolchain.limits().memory(),
                "--fsize=" + toolchain.limits().output(),
                "--cpu=" + job.timeLeft().plus(CPU_MARGIN).toSeconds(),
                toolchain.program(program).toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(wrapper.apply(command))
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(DIAGNOSTICS).toFile());
        builder.environment().keySet().retainAll(Set.of("PATH"));

        ToolFailures failures = new ToolFailures(toolchain, program, arguments);
        int status;
        try {
            status = await(builder.start());
        } catch (CompileException timeout) {
            throw failures.ofTimeout(timeout, diagnostics());
        }
        if (status != 0) {
            throw failures.ofExit(status, diagnostics(), isAnyFileFull());
        }
        return diagnostics();
    }

    private int await(Process process) {
        try {
            while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                job.poll();
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the worker is stopping");
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> descendants = process.descendants().toList();
                process.destroyForcibly();
                descendants.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private String diagnostics() throws IOException {
        try (InputStream in = Files.newInputStream(folder.resolve(DIAGNOSTICS))) {
            return new String(in.readNBytes(MAX_DIAGNOSTICS), StandardCharsets.UTF_8);
        }
    }

    /** All that the last program printed. */
    String printed() throws IOException {
        return text(DIAGNOSTICS);
    }

    private boolean isAnyFileFull() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> !file.endsWith(INPUT))
                    .anyMatch(
                            file -> file.toFile().length() >= toolchain.limits().output());
        }
    }

    byte[] bytes(String file) throws IOException {
        return Files.readAllBytes(folder.resolve(file));
    }

    /** A report that a program may have written; empty if it did not. */
    String text(String file) throws IOException {
        return Files.exists(folder.resolve(file)) ? new String(bytes(file), StandardCharsets.UTF_8) : "";
    }

    @Override
    public void close() throws IOException {
        PathUtils.deleteDirectory(folder);
    }
}
