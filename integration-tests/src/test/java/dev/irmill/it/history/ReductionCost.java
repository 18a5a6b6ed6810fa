package dev.irmill.it.history;

import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Has irmill and LLVM reduce one module to a switch and a urem, with the same script, and prints what each took. */
record ReductionCost(Path scratch) {
    private static final int MOST_LINES = 25;
    private static final String TEST = "#!/bin/sh\ngrep -q '^ *switch ' \"$1\" && grep -q ' = urem ' \"$1\"\n";
    private static final Pattern TIME = Pattern.compile("(\\d+)m([\\d.]+)s");

    private record Cost(long lines, double cpuSeconds) {}

    boolean measure(Path module) throws IOException, InterruptedException {
        Path test = Files.writeString(scratch.resolve("test.sh"), TEST);
        Files.setPosixFilePermissions(test, PosixFilePermissions.fromString("rwx------"));
        System.out.printf("%-16s %8s %12s %13s%n", "", "lines", "CPU seconds", "wall seconds");
        Cost ours = run("irmill reduce", List.of(System.getProperty("irmill.command"), "reduce"), module, test);
        Cost llvm = run("llvm-reduce", List.of(Llvm.tool("llvm-reduce").toString()), module, test);
        return ours.lines() <= MOST_LINES && ours.cpuSeconds() < llvm.cpuSeconds();
    }

    /** The time includes that of the script. */
    private Cost run(String title, List<String> program, Path module, Path test)
            throws IOException, InterruptedException {
        Path output = scratch.resolve(title + ".ll");
        List<String> command = new ArrayList<>(List.of("bash", "-c", "\"$@\" >/dev/null 2>&1 && times", "bash"));
        command.addAll(program);
        command.addAll(List.of(module.toString(), "--test", test.toString(), "-o", output.toString()));
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command).start();
        String times = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        double wall = (System.nanoTime() - start) / 1e9;
        if (process.waitFor() != 0
                || new ProcessBuilder(test.toString(), output.toString())
                                .start()
                                .waitFor()
                        != 0) {
            throw new IllegalStateException(title + " failed");
        }
        double cpu = TIME.matcher(times)
                .results()
                .mapToDouble(time -> 60 * Double.parseDouble(time.group(1)) + Double.parseDouble(time.group(2)))
                .sum();
        Cost cost = new Cost(Files.readAllLines(output).size(), cpu);
        System.out.printf("%-16s %8d %12.1f %13.1f%n", title, cost.lines(), cpu, wall);
        return cost;
    }
}
