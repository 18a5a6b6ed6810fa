package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.client.ServiceCommand;
import dev.irmill.cli.console.Console;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Write the figures of modules or functions to standard output, as JSON Lines or CSV.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ExportCommand extends ServiceCommand {
    @Parameters(arity = "0..1", paramLabel = "BATCH", description = BATCH + " Default: all batches.")
    @Nullable
    String batch;

    @Option(names = "--rows", paramLabel = "WHAT", description = "functions (the default) or modules.")
    String rows = "functions";

    @Option(names = "--format", paramLabel = "FORMAT", description = "jsonl (the default) or csv.")
    String format = "jsonl";

    @Option(names = "--json", description = "The same as --format jsonl.")
    boolean json;

    @Mixin
    FilterFlags filter = new FilterFlags();

    public ExportCommand(Console console) {
        super(console);
    }

    @Override
    protected int run(Client client) throws IOException {
        Route route = filter.narrow(Route.to("/export"))
                .with("batch", batch == null ? null : client.batchId(batch))
                .with("rows", rows)
                .with("format", json ? "jsonl" : format);
        try (InputStream body = client.download(route)) {
            console.copyOut(body);
        }
        return Console.OK;
    }
}
