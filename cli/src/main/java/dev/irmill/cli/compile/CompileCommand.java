package dev.irmill.cli.compile;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.ServiceFlags;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.LevelFlags;
import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.console.Words;
import dev.irmill.cli.output.OutputFolder;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.input.InputSet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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
            description = ".ll and .bc files, folders, and .tar, .tar.gz, .tar.zst or .zip archives.")
    List<Path> paths = new ArrayList<>();

    @Mixin
    OutputFlags output = new OutputFlags();

    @Option(names = "--emit", paramLabel = "KINDS", description = "Any of obj (the default), asm, ll and log.")
    String emit = "obj";

    @Mixin
    LevelFlags level = new LevelFlags();

    @Option(names = "--passes", paramLabel = "LIST", description = "Run these passes instead of -O2's.")
    @Nullable
    String passes;

    @Option(names = "--target", paramLabel = "T", description = "x86_64 or amdgpu. Default: by each module's triple.")
    @Nullable
    String target;

    @Option(names = "--mcpu", paramLabel = "CPU", description = "The processor, such as gfx1100.")
    String mcpu = "";

    @Option(names = "--label", paramLabel = "TEXT", description = "Names the batch in the history.")
    @Nullable
    String label;

    @Option(names = "--no-cache", description = "Run every stage again.")
    boolean noCache;

    @Option(names = "--toolchain", paramLabel = "NAME", description = "Use an LLVM that the operator registered.")
    String toolchain = "";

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
        InputSet inputs = InputSet.of(paths, limits.archives());
        if (inputs.members().isEmpty()) {
            throw new Refusal("found no .ll or .bc module among " + Words.count(inputs.skipped(), "file"));
        }
        OutputFolder out = new OutputFolder(output.folder);
        out.prepareFor(inputs, options);

        if (local) {
            Outcome outcome;
            try (Progress progress = new Progress(console)) {
                outcome = new LocalBatch(inputs, options, limits, out, progress).run();
            }
            if (output.json) {
                Json.print(outcome.addFailuresTo(describe(outcome, options)), console.out());
            }
            return outcome.report(console, diagnostics(), output.folder, start);
        }
        try (Client client = service.connect(console)) {
            long id = Upload.submit(client, inputs, options, label, console);
            RemoteBatch batch = new RemoteBatch(client, id, console, service, output);
            return batch.collect(out, null, inputs.skipped()).report(console, diagnostics(), output.folder, start);
        }
    }

    private CompileOptions options() {
        if (local && service.isGiven()) {
            throw new Refusal("--local uses no service, so it takes neither --server nor --data");
        }
        if (local && !toolchain.isEmpty()) {
            throw new Refusal("toolchains are registered with a service: leave out --local");
        }
        try {
            if (passes != null && toolchain.isEmpty()) {
                PassList.parse(passes);
            }
            Target chosen = target == null ? null : Target.ofLabel(target);
            Set<ArtifactKind> kinds = ArtifactKind.parseList(emit);
            return new CompileOptions(level.orElse(2), passes, chosen, mcpu, kinds, !noCache, toolchain);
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
                .putPOJO("options", Batch.Options.of(options))
                .put("skipped", outcome.skipped())
                .putPOJO("warnings", outcome.warnings());
    }
}
