package dev.irmill.cli.compile;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.ServiceCommand;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.output.OutputFolder;
import dev.irmill.pipeline.ArtifactKind;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "download",
        description = "Wait for a batch to end, and fetch its artifacts.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class DownloadCommand extends ServiceCommand {
    @Parameters(paramLabel = "BATCH", description = BATCH)
    String batch = "";

    @Mixin
    OutputFlags output = new OutputFlags();

    @Option(
            names = "--emit",
            paramLabel = "KINDS",
            description = "Default: what the batch emitted. ll, log and source are there for every batch.")
    @Nullable
    String emit;

    public DownloadCommand(Console console) {
        super(console);
    }

    @Override
    protected void checkUsage() {
        try {
            ArtifactKind.parseList(Objects.requireNonNullElse(emit, "obj"));
        } catch (IllegalArgumentException e) {
            throw new Refusal(e.getMessage(), e);
        }
    }

    @Override
    protected int run(Client client) throws IOException, InterruptedException {
        long start = System.nanoTime();
        RemoteBatch remote = new RemoteBatch(client, client.batchId(batch), console, service, output);
        return remote.collect(new OutputFolder(output.folder), emit, Unmade.NONE)
                .report(console, diagnostics(), output.folder, start);
    }
}
