package dev.irmill.cli.history;

import dev.irmill.cli.client.Answer;
import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Page;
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
        Table<Batch> table = new Table<Batch>()
                .right("BATCH", batch -> Long.toString(batch.id()))
                .text("LABEL", Batch::label)
                .text("SUBMITTED", batch -> Cells.time(batch.createdAt()))
                .text("OPTIONS", batch -> Cells.options(batch.options()))
                .text("STATE", Batch::state)
                .number("MODULES", batch -> batch.counts().total())
                .number("PENDING", batch -> batch.counts().pending())
                .number("FAILED", batch -> batch.counts().failed())
                .number("CACHED", batch -> batch.counts().cached());
        Route route = filter.narrow(Route.to("/batches")).with("state", state);
        Answer<Page<Batch>> found = client.list(route, limit.value(), Batch.class);
        boolean isNobodys = filter.label != null
                && filter.match == null
                && client.list(Route.to("/batches").with("label", filter.label), 1, Batch.class)
                        .value()
                        .items()
                        .isEmpty();
        return printList(
                isNobodys ? client.list(route.with("match", "part"), limit.value(), Batch.class) : found, table);
    }
}
