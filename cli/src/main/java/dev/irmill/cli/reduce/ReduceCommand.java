package dev.irmill.cli.reduce;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.client.ServiceFlags;
import dev.irmill.cli.compile.AllStages;
import dev.irmill.cli.compile.BatchFlags;
import dev.irmill.cli.compile.LocalLimits;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.console.Words;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.Reduction;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.reduce.Hunt;
import dev.irmill.pipeline.reduce.Reducer;
import dev.irmill.pipeline.reduce.Symptom;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.pipeline.stage.LocalPipeline;
import dev.irmill.pipeline.stage.MidLevelPasses;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reduce",
        description = "Shrink a module for as long as a script accepts it, or it shows the same fault.",
        footer = {
            "%n  irmill reduce big.ll --test ./crashes.sh -o small.ll",
            "  irmill reduce big.ll --same failure -O1",
            "  irmill reduce lua/lvm.ll --batch 8 --base 7 --function luaV_concat"
        },
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ReduceCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "Text or bitcode; with --batch, a module's name.")
    String input = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "Where the result goes. Default: standard output.")
    @Nullable
    Path output;

    @Option(
            names = "--test",
            paramLabel = "SCRIPT",
            description = "Gets a .ll file as its last argument, and exits with 0 if it is still interesting.")
    @Nullable
    String script;

    @Option(names = "--test-arg", paramLabel = "WORD", description = "An argument for the script, before the file.")
    List<String> scriptArguments = new ArrayList<>();

    @Option(
            names = "--same",
            paramLabel = "WHAT",
            description = "A test that needs no script: failure, or check-pass for a disagreement.")
    @Nullable
    String same;

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            description = "How many tests run at once. Default: one for each core.")
    int jobs = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--batch",
            paramLabel = "BATCH",
            description = "Have a service reduce this batch's module, with the batch's options, and store the result.")
    @Nullable
    String batch;

    @Option(
            names = "--base",
            paramLabel = "BATCH",
            description = "With --batch and --function: keep the difference from this batch.")
    @Nullable
    String base;

    @Option(names = "--function", paramLabel = "NAME", description = "The function that differs.")
    @Nullable
    String function;

    @Mixin
    BatchFlags flags = new BatchFlags();

    @Mixin
    ServiceFlags service = new ServiceFlags();

    public ReduceCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        CompileOptions options = checkUsage();
        if (batch != null) {
            return reduceOnService(batch);
        }
        Path file = Path.of(input);
        if (output != null && Files.exists(output) && Files.isSameFile(output, file)) {
            throw new Refusal("the output " + output + " would overwrite the input");
        }
        byte[] bytes = Files.readAllBytes(file);
        FutureTask<Integer> task = new FutureTask<>(() -> reduceHere(bytes, options));
        new CompileThreads().newThread(task).start();
        try {
            return task.get();
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if ((cause instanceof UncheckedIOException ? cause.getCause() : cause) instanceof IOException failure) {
                throw failure;
            }
            diagnostics().failure(input, Failure.of(CompileException.during("the reducer", null, cause)));
            return Console.FAILED;
        }
    }

    private CompileOptions checkUsage() {
        if (same != null && !same.equals(Reduction.FAILURE) && !same.equals(Reduction.CHECK_PASS)) {
            throw new Refusal("--same takes failure or check-pass");
        }
        if ((base == null) != (function == null) || (base != null && (batch == null || same != null))) {
            throw new Refusal("--base and --function go together, with --batch and without --same");
        }
        if (batch == null ? (script == null) == (same == null) : script != null) {
            throw new Refusal("give one test: --test SCRIPT or --same WHAT. A script cannot run on a service");
        }
        if (jobs < 1) {
            throw new Refusal("--jobs takes a number from 1 on");
        }
        try {
            CompileOptions options = flags.options();
            if (options.usesToolchain()
                    || ((batch != null || script != null) && !options.equals(CompileOptions.DEFAULT))) {
                throw new Refusal("the options of compile go with --same on a file. For a toolchain, give --batch");
            }
            MidLevelPasses.of(options);
            return options;
        } catch (IllegalArgumentException e) {
            throw new Refusal(e.getMessage(), e);
        }
    }

    private int reduceHere(byte[] bytes, CompileOptions options) throws IOException {
        LocalLimits limits = LocalLimits.of(console);
        if (script == null) {
            boolean failure = Reduction.FAILURE.equals(same);
            LocalPipeline pipeline = AllStages.within(limits.modules());
            Symptom symptom = failure
                    ? Symptom.failure((module, job) ->
                            pipeline.compile(module, options, job).failure())
                    : Symptom.disagreement(MidLevelPasses.of(options));
            String absent = failure ? "the module compiles" : "check-pass finds no disagreement in the module";
            return run(Hunt.of(bytes, symptom, absent, limits.modules(), new Job(limits.timeout(), Runnable::run, 1)));
        }
        List<String> command = new ArrayList<>(scriptArguments);
        command.add(
                0,
                Files.isRegularFile(Path.of(script))
                        ? Path.of(script).toAbsolutePath().toString()
                        : script);
        try (ScriptTest test = new ScriptTest(command, limits.timeout())) {
            return run(Hunt.of(bytes, test, limits.modules()));
        }
    }

    private int run(Hunt hunt) throws IOException {
        long start = System.nanoTime();
        ReducedFile file = output == null ? null : new ReducedFile(output);
        Reducer.Result result;
        try (Progress progress = new Progress(console)) {
            result = hunt.run(jobs, new ReductionWatcher(console, progress, file));
        }
        write(file, result.text());
        int before = new Reducer.Result(hunt.start(), 0, false).lines();
        report(
                "Reduced " + Words.count(before, "line") + " to " + Words.number(result.lines()) + " with "
                        + Words.count(result.trials(), "trial") + " in "
                        + Words.duration(Duration.ofNanos(System.nanoTime() - start)),
                hunt.finding());
        return Console.OK;
    }

    private int reduceOnService(String name) throws IOException, InterruptedException {
        try (Client client = service.connectForWork(console);
                Progress progress = new Progress(console)) {
            long module = client.module(client.batchId(name), input).value().id();
            Route route = Route.to("/modules/" + module + "/reductions")
                    .with("test", base == null ? same : Reduction.DIFFERENCE)
                    .with("base", base == null ? null : client.batchId(base))
                    .with("function", function);
            progress.show("Reducing on a worker");
            Reduction made = client.post(route, Reduction.class).value();
            progress.close();
            write(output == null ? null : new ReducedFile(output), made.text().getBytes(StandardCharsets.UTF_8));
            String what = made.input().equals(ArtifactKind.SOURCE.label()) ? "source" : "optimized IR";
            report(
                    "Reduced the " + what + " to "
                            + Words.count(made.text().lines().count(), "line")
                            + (made.complete() ? "" : ", when the time ran out"),
                    made.finding());
            return Console.OK;
        }
    }

    private void write(@Nullable ReducedFile file, byte[] text) throws IOException {
        if (file == null) {
            console.copyOut(new ByteArrayInputStream(text));
        } else {
            file.update(text, true);
        }
    }

    private void report(String summary, String finding) {
        console.out().flush();
        console.err()
                .println(summary
                        + (finding.isEmpty()
                                ? "."
                                : ". It still shows: " + Words.printable(Demangler.inText(finding))));
    }
}
