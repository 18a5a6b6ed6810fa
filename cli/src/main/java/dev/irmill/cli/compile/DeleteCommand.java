package dev.irmill.cli.compile;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.client.ServiceCommand;
import dev.irmill.cli.console.Console;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Remove a batch from the history, with the artifacts that no other batch shares.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class DeleteCommand extends ServiceCommand {
    @Parameters(paramLabel = "BATCH", description = BATCH)
    String batch = "";

    public DeleteCommand(Console console) {
        super(console);
    }

    @Override
    protected int run(Client client) throws IOException {
        long id = client.batchId(batch);
        client.delete(Route.toBatch(id, ""));
        console.out().println("Batch " + id + " is deleted.");
        return Console.OK;
    }
}
