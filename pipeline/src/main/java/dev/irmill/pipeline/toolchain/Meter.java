package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.summary.Counters;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Measures a program in ways that other work on the machine does not sway, as it does the clock.
 *
 * <p>Java cannot ask what a child has used, so a shell stands between and reports the CPU time. It is given the command
 * as its arguments, and never reads it as a script. Where {@code perf} is installed and the kernel lets it count,
 * that stands around the shell and counts instructions.
 */
final class Meter {
    private static final String TIMES = "cpu-time.txt";
    private static final String COUNTS = "counts.txt";
    private static final String SCRIPT = "\"$@\"; status=$?; times >" + TIMES + "; exit $status";

    /** Bash gives milliseconds, where a smaller shell gives the clock's ticks. */
    private static final String SHELL = Files.isExecutable(Path.of("/bin/bash")) ? "/bin/bash" : "/bin/sh";

    private static final Pattern TIME = Pattern.compile("(\\d+)m ?([\\d.]+)s");

    /** A processor with two kinds of core has a line for each. */
    private static final Pattern COUNT = Pattern.compile("(?m)^(\\d{1,18}),[^,]*,[^,]*instructions");

    private static final long PROBE_SECONDS = 20;

    private final String perf;
    private @Nullable Boolean counts;

    /** @param perf the program's name or path */
    Meter(String perf) {
        this.perf = perf;
    }

    /** The command that runs another and leaves its measurements in the working folder. */
    List<String> around(List<String> command) {
        List<String> whole = new ArrayList<>(counts() ? counting(COUNTS) : List.of());
        whole.addAll(List.of(SHELL, "-c", SCRIPT, "meter"));
        whole.addAll(command);
        return whole;
    }

    private List<String> counting(String file) {
        return List.of(perf, "stat", "--no-scale", "-x,", "-e", "instructions:u", "-o", file, "--");
    }

    private synchronized boolean counts() {
        if (counts == null) {
            counts = probe();
        }
        return counts;
    }

    private boolean probe() {
        List<String> command = new ArrayList<>(counting("/dev/stdout"));
        command.add("true");
        try {
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (!process.waitFor(PROBE_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly();
                return false;
            }
            return instructionsIn(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)) > 0;
        } catch (IOException notInstalled) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the worker is stopping");
        }
    }

    private static long instructionsIn(String report) {
        return COUNT.matcher(report)
                .results()
                .mapToLong(count -> Long.parseLong(count.group(1)))
                .sum();
    }

    /** Enters what the command that last ran in a folder cost. The second line of times is that of the children. */
    void enter(Path folder, PassLog log) throws IOException {
        List<String> lines = Files.readAllLines(folder.resolve(TIMES));
        for (MatchResult time :
                TIME.matcher(lines.get(lines.size() - 1)).results().toList()) {
            Duration seconds = Duration.parse("PT" + time.group(1) + "M" + time.group(2) + "S");
            log.count(Counters.CPU_NANOS, seconds.toNanos());
        }
        long instructions = counts() ? instructionsIn(Files.readString(folder.resolve(COUNTS))) : 0;
        if (instructions > 0) {
            log.count(Counters.INSTRUCTIONS, instructions);
        }
    }
}
