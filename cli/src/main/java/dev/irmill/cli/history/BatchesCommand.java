package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "batches",
        description = "List batches, the newest first.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class BatchesCommand extends QueryCommand {
    @Mixin
    BatchFilterFlags filter = new BatchFilterFlags();

    @Option(names = "--state", paramLabel = "STATE", description = "running, done or cancelled.")
    @Nullable
    String state;

    @Mixin
    LimitFlag limit = new LimitFlag();

    public BatchesCommand(Console console) {
        super(console);
    }

    @Override
    protected int run(Client client) throws IOException {
        Table table = new Table()
                .number("BATCH", batch -> batch.path("id").asString())
                .text("LABEL", "/label")
                .text("SUBMITTED", batch -> Cells.time(batch.path("createdAt")))
                .text("OPTIONS", Cells::options)
                .text("STATE", "/state")
                .number("MODULES", "/counts/total")
                .number("PENDING", "/counts/pending")
                .number("FAILED", "/counts/failed")
                .number("CACHED", "/counts/cached");
        return printList(client.list(filter.narrow(Route.to("/batches")).with("state", state), limit.value()), table);
    }
}
