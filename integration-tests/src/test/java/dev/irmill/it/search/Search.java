package dev.irmill.it.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.io.IrReader;
import dev.irmill.it.search.Seed.Finding;
import dev.irmill.it.search.write.Dice;
import dev.irmill.opt.RewriteRegistry;
import dev.irmill.pipeline.reduce.Reducer;
import dev.irmill.pipeline.reduce.Simplifications;
import dev.irmill.pipeline.stage.CompileThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Works through a range of seeds on all cores. Each aims at the rules that had fired least a fixed number of seeds
 * earlier, so a run is the same on any number of cores.
 */
public final class Search implements AutoCloseable {
    private static final int IN_FLIGHT = 32;
    private static final int MOST_TRIALS = 3_000;
    private static final int MOST_REDUCED = 8;
    private static final int PROGRESS_STEP = 1_000;

    final Coverage anywhere = new Coverage();
    final List<Finding> findings = new ArrayList<>();
    final Map<Outcome.Kind, Integer> outcomes = new EnumMap<>(Outcome.Kind.class);

    private final Coverage inPrograms = new Coverage();
    private final ExecutorService threads =
            Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), new CompileThreads());
    private final Targets targets;
    private final Path folder;
    private final Host host;
    private int programs;
    private int kernels;
    private int modules;

    /** @param folder gets the scratch files, and the modules that fail */
    Search(Path root, Path folder) throws IOException {
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        targets = Targets.all(root);
        host = new Host(this.folder);
    }

    /** Takes the project's folder, a folder for the findings, the first seed and the number of seeds. */
    public static void main(String[] arguments) throws Exception {
        try (Search search = new Search(Path.of(arguments[0]), Path.of(arguments[1]))) {
            search.run(Long.parseLong(arguments[2]), Integer.parseInt(arguments[3]));
            System.out.print(search.summary());
            System.out.print(search.reduceFindings());
            System.exit(search.findings.isEmpty() ? 0 : 1);
        }
    }

    void run(long first, int count) throws IOException, InterruptedException, ExecutionException {
        Deque<Future<Seed>> running = new ArrayDeque<>();
        Dice dice = new Dice(first);
        for (long number = first; number < first + count; number++) {
            if (running.size() == IN_FLIGHT) {
                count(running.remove().get());
            }
            Path scratch = Files.createDirectories(folder.resolve("scratch/" + number % IN_FLIGHT));
            running.add(threads.submit(new Seed(number, targets.next(anywhere, dice), host, scratch)::run));
        }
        while (!running.isEmpty()) {
            count(running.remove().get());
        }
    }

    private void count(Seed seed) throws IOException {
        programs++;
        kernels += seed.isKernel() ? 1 : 0;
        modules += seed.modules;
        seed.outcomes.forEach(kind -> outcomes.merge(kind, 1, Integer::sum));
        inPrograms.count(seed.firedInProgram);
        seed.firedInModules.addAll(seed.firedInProgram);
        anywhere.count(seed.firedInModules);
        // At once, so that a run which is stopped keeps what it has found.
        for (Finding finding : seed.findings) {
            System.err.print(write(finding.seed(), findings.size(), finding.fault(), finding.module()));
            findings.add(finding);
        }
        if (programs % PROGRESS_STEP == 0) {
            System.err.println(programs + " seeds, " + findings.size() + " faults");
        }
    }

    String summary() {
        return "%d programs, %d of them kernels, and %d small modules, on %s%n"
                        .formatted(programs, kernels, modules, Host.PROCESSORS)
                + "The interpreter's runs of their sources: " + outcomes + "\n"
                + summary("rewrites and peephole rules", RewriteRegistry.names())
                + summary("selection rules", targets.selections().keySet())
                + findings.size() + " faults\n";
    }

    private String summary(String what, Collection<String> names) {
        List<String> missing = anywhere.missing(names);
        StringBuilder text = new StringBuilder("%d of %d %s fired, %d of them in programs%n"
                .formatted(
                        names.size() - missing.size(),
                        names.size(),
                        what,
                        names.size() - inPrograms.missing(names).size()));
        missing.forEach(name -> text.append("  never: ").append(name).append('\n'));
        return text.toString();
    }

    /** Reduces the files of the first few modules that failed, and says what is wrong with each. */
    String reduceFindings() throws IOException, InterruptedException, ExecutionException {
        List<Future<String>> reports = new ArrayList<>();
        for (Finding finding : findings.subList(0, Math.min(findings.size(), MOST_REDUCED))) {
            int position = reports.size();
            reports.add(threads.submit(() -> reduce(finding, position)));
        }
        StringBuilder text = new StringBuilder();
        for (Future<String> report : reports) {
            text.append(report.get());
        }
        return text.toString();
    }

    private String reduce(Finding finding, int position) throws IOException {
        Path scratch = Files.createDirectories(folder.resolve("scratch/finding" + position));
        Reducer.Test test = candidate -> finding.fault().isLike(repeat(finding, new String(candidate, UTF_8), scratch));
        Reducer reducer =
                new Reducer(finding.module().getBytes(UTF_8), test, 1, (step, best) -> best.trials() < MOST_TRIALS);
        String module = new String(reducer.run(Simplifications.OF_IR).text(), UTF_8);
        Fault fault = Objects.requireNonNullElse(repeat(finding, module, scratch), finding.fault());
        return write(finding.seed(), position, fault, module);
    }

    private String write(long seed, int position, Fault fault, String module) throws IOException {
        Path file = folder.resolve("seed%d-%d.ll".formatted(seed, position));
        Files.writeString(file, fault.toString().replaceAll("(?m)^", "; ") + "\n" + module);
        return file + ": " + fault.kind() + " " + fault.detail() + "\n";
    }

    private Fault repeat(Finding finding, String module, Path scratch) {
        Trial trial = new Trial(host, scratch);
        Build build = finding.fault().build();
        if (!finding.isProgram()) {
            return trial.checkPasses(module, build);
        }
        try {
            Expected expected = Expected.of(IrReader.parse(module));
            return trial.run(module, expected, List.of(build.withChecks()));
        } catch (CompileException invalid) {
            return null;
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
