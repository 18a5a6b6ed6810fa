package dev.irmill.cli.compile;

import dev.irmill.cli.clang.CompilationDatabase;
import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.ServiceFlags;
import dev.irmill.cli.client.Upload;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.console.Words;
import dev.irmill.cli.output.OutputFolder;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.input.InputSet;
import dev.irmill.pipeline.input.ModuleNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "compile",
        description = "Compile modules, and keep the results in the history.",
        footer = "%nExit code 0: all compiled. 1: some failed. 2: wrong usage or no service.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class CompileCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "PATH",
            description =
                    ".ll and .bc files, folders, .tar, .tar.gz, .tar.zst or .zip archives, .parquet shards, compile_commands.json,"
                            + " and .a, .rlib or .o files that hold bitcode.")
    List<Path> paths = new ArrayList<>();

    @Mixin
    OutputFlags output = new OutputFlags();

    @Mixin
    BatchFlags flags = new BatchFlags();

    @Option(names = "--label", paramLabel = "TEXT", description = "Names the batch in the history.")
    @Nullable
    String label;

    @Option(names = "--local", description = "No bus and no history: this process, all cores, the same bytes.")
    boolean local;

    @Mixin
    ServiceFlags service = new ServiceFlags();

    public CompileCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        long start = System.nanoTime();
        CompileOptions options = options();
        LocalLimits limits = LocalLimits.of(console);
        try (CompilationDatabase database = new CompilationDatabase(console)) {
            database.load(paths.stream().filter(CompilationDatabase::isOne).toList());
            List<Path> others = paths.stream()
                    .filter(path -> !CompilationDatabase.isOne(path))
                    .toList();
            InputSet inputs = InputSet.of(others, database.modules(), limits.archives());
            Unmade unmade = new Unmade(inputs.skipped() + database.skipped(), database.failures());
            if (inputs.members().isEmpty()) {
                unmade.failures().forEach(diagnostics()::failure);
                if (!unmade.failures().isEmpty()) {
                    return Console.FAILED;
                }
                throw new Refusal("found no .ll or .bc module among " + Words.count(unmade.skipped(), "file"));
            }
            return compile(inputs, unmade, options, limits).report(console, diagnostics(), output.folder, start);
        }
    }

    private Outcome compile(InputSet inputs, Unmade unmade, CompileOptions options, LocalLimits limits)
            throws IOException, InterruptedException {
        OutputFolder out = new OutputFolder(output.folder);
        out.prepareFor(inputs, options);
        for (String name : unmade.failures().keySet()) {
            out.clear(ModuleNames.stem(name), null);
        }
        if (local) {
            Outcome outcome;
            try (Progress progress = new Progress(console)) {
                outcome = new LocalBatch(inputs, options, limits, out, progress)
                        .run()
                        .with(unmade);
            }
            if (output.json) {
                Json.print(outcome.addFailuresTo(describe(outcome, options)), console.out());
            }
            return outcome;
        }
        try (Client client = service.connectForWork(console)) {
            long id = Upload.submit(client, inputs, options, label, console);
            return new RemoteBatch(client, id, console, service, output).collect(out, null, unmade);
        }
    }

    private CompileOptions options() {
        if (local && service.isGiven()) {
            throw new Refusal("--local uses no service, so it takes neither --server nor --data");
        }
        try {
            CompileOptions options = flags.options();
            if (local && options.usesToolchain()) {
                throw new Refusal("toolchains are registered with a service: leave out --local");
            }
            String passes = options.passes();
            if (passes != null && !options.usesToolchain()) {
                PassList.parse(passes);
            }
            return options;
        } catch (IllegalArgumentException e) {
            throw new Refusal(e.getMessage(), e);
        }
    }

    /** A local run in the shape of a service's batch. It is in no history, so it has no id. */
    private ObjectNode describe(Outcome outcome, CompileOptions options) {
        return Json.NODES
                .objectNode()
                .putNull("id")
                .put("label", Objects.requireNonNullElse(label, ""))
                .put("state", Batch.DONE)
                .putPOJO("counts", outcome.counts())
                .putPOJO("options", options)
                .put("skipped", outcome.skipped())
                .putPOJO("warnings", outcome.warnings());
    }
}
