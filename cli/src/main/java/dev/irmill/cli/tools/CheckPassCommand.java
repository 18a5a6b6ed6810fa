package dev.irmill.cli.tools;

import dev.irmill.cli.compile.LocalLimits;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.console.Words;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.opt.PassList;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Verdict;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.input.InputSet;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.prove.functions.FunctionProver;
import dev.irmill.prove.smt.Solver;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check-pass",
        description = "Run functions before and after passes on seeded inputs, and report where they disagree.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class CheckPassCommand extends Subcommand {
    private static final int REASONS_SHOWN = 8;
    private static final int MODULES_AHEAD_PER_CORE = 8;

    private record Started(InputSet.Member member, Future<List<Verdict>> verdicts) {}

    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Modules, folders and archives, as for compile.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--passes", paramLabel = "LIST", description = "The passes to check. Default: those of -O2.")
    String passes = "default<O2>";

    @Option(names = "--prove", description = "Ask an SMT solver about all inputs.")
    boolean prove;

    @Option(names = "--seconds", paramLabel = "N", description = "The solver's most time for a function. Default: 1.")
    int seconds = (int) FunctionProver.DEFAULT_TIME.toSeconds();

    @Option(names = "--trials", paramLabel = "N", description = "The most inputs for a function. Default: 100.")
    int trials = PassChecker.DEFAULT.trials();

    @Option(names = "--steps", paramLabel = "N", description = "The most instructions for a run. Default: 50000.")
    long steps = PassChecker.DEFAULT.stepLimit();

    @Option(names = "--seed", paramLabel = "N", description = "Chooses other inputs. Default: 1.")
    long seed = PassChecker.DEFAULT.seed();

    @Option(names = "--verbose", description = "List every function that could not be run or decided, and why.")
    boolean verbose;

    private final List<Verdict> verdicts = new ArrayList<>();
    private final Deque<Started> started = new ArrayDeque<>();
    private int failedModules;

    public CheckPassCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        if (trials < 1 || seconds < 1 || steps < 1 || steps > Integer.MAX_VALUE) {
            throw new Refusal("--trials, --seconds and --steps take a number from 1 to " + Integer.MAX_VALUE);
        }
        PassList list;
        try {
            list = PassList.parse(passes);
        } catch (IllegalArgumentException e) {
            throw new Refusal(e.getMessage(), e);
        }
        LocalLimits limits = LocalLimits.of(console);
        int cores = Runtime.getRuntime().availableProcessors();
        ExecutorService threads = Executors.newFixedThreadPool(cores, new CompileThreads());
        try {
            InputSet.of(paths, limits.archives()).forEach((member, content) -> {
                started.add(new Started(member, start(member, content, list, limits.modules(), threads)));
                reportAllBut(cores * MODULES_AHEAD_PER_CORE);
            });
            reportAllBut(0);
        } finally {
            threads.shutdownNow();
        }
        summarize();
        return failedModules > 0 || count(Verdict.Status.DISAGREES, false) > 0 ? Console.FAILED : Console.OK;
    }

    private Future<List<Verdict>> start(
            InputSet.Member member, InputStream content, PassList list, Limits limits, ExecutorService threads)
            throws IOException {
        if (member.size() > limits.moduleBytes()) {
            return CompletableFuture.failedFuture(limits.tooLarge(member.size()));
        }
        byte[] bytes = content.readAllBytes();
        return threads.submit(() -> {
            PassChecker sampler = new PassChecker(trials, steps, seed);
            try (Solver solver = new Solver()) {
                PassChecker checker =
                        prove ? sampler.with(new FunctionProver(solver, Duration.ofSeconds(seconds))) : sampler;
                return checker.check(() -> IrReader.read(bytes, limits, Job.UNLIMITED), list, Job.UNLIMITED);
            }
        });
    }

    /** Waits for the modules in the order of the input, so that the output is the same on any number of cores. */
    private void reportAllBut(int count) throws IOException {
        while (started.size() > count) {
            Started first = started.remove();
            try {
                for (Verdict verdict : first.verdicts().get()) {
                    report(first.member(), verdict);
                }
            } catch (ExecutionException e) {
                fail(first.member(), Objects.requireNonNullElse(e.getCause(), e));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException("interrupted", e);
            }
        }
    }

    private void fail(InputSet.Member member, Throwable cause) {
        failedModules++;
        diagnostics().failure(member.name(), Failure.of(CompileException.during("the checker", null, cause)));
    }

    private void report(InputSet.Member member, Verdict verdict) {
        verdicts.add(verdict);
        boolean wrong = verdict.status() == Verdict.Status.DISAGREES;
        if (wrong || (verbose && isOpen(verdict))) {
            String finding =
                    wrong ? (prove ? " is refuted " : " disagrees ") : (prove ? " is undecided: " : " was not run: ");
            console.out()
                    .println(Words.printable(member.name() + ": @" + verdict.function() + finding + verdict.detail()));
            console.out().flush();
        }
    }

    private boolean isOpen(Verdict verdict) {
        boolean open = verdict.status() == Verdict.Status.NOT_RUN || verdict.status() == Verdict.Status.UNDECIDED;
        return open && (verdict.changed() || !prove);
    }

    private long count(Verdict.Status status, boolean onlyChanged) {
        return verdicts.stream()
                .filter(verdict -> verdict.status() == status && (verdict.changed() || !onlyChanged))
                .count();
    }

    private String runs() {
        long changed = verdicts.stream().filter(Verdict::changed).count();
        long inputs = verdicts.stream().mapToLong(Verdict::runs).sum();
        return "Ran " + Words.number(verdicts.size() - count(Verdict.Status.NOT_RUN, false)) + " of "
                + Words.count(verdicts.size(), "function") + " on " + Words.count(inputs, "input") + "; of the "
                + Words.number(changed) + " that changed, "
                + Words.number(changed - count(Verdict.Status.NOT_RUN, true))
                + ".";
    }

    private String proofs() {
        long changed = verdicts.stream().filter(Verdict::changed).count();
        long proved = count(Verdict.Status.PROVED, true);
        long refuted = count(Verdict.Status.DISAGREES, true);
        return Words.number(changed) + " of " + Words.count(verdicts.size(), "function") + " changed: "
                + Words.number(proved) + " proved, " + Words.number(refuted) + " refuted, "
                + Words.number(changed - proved - refuted) + " undecided.";
    }

    private void summarize() {
        PrintStream out = console.out();
        out.println(prove ? proofs() : runs());
        Map<String, Long> reasons = verdicts.stream()
                .filter(this::isOpen)
                .collect(Collectors.groupingBy(Verdict::detail, TreeMap::new, Collectors.counting()));
        reasons.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(REASONS_SHOWN)
                .forEach(reason -> out.println("  " + Words.number(reason.getValue())
                        + (prove ? " undecided: " : " not run: ") + Words.printable(reason.getKey())));
        String failed = failedModules == 0 ? "" : "; " + Words.count(failedModules, "module") + " failed";
        out.println(Words.count(count(Verdict.Status.DISAGREES, false), prove ? "refutation" : "disagreement") + failed
                + ".");
    }
}
