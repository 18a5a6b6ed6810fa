package dev.irmill.cli.compile;

import dev.irmill.cli.client.Answer;
import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.client.ServiceCommand;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        description = "Stop a batch. Modules that are done keep their results.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class CancelCommand extends ServiceCommand {
    @Parameters(paramLabel = "BATCH", description = BATCH)
    String batch = "";

    @Option(names = "--json", description = "Print the batch as JSON.")
    boolean json;

    public CancelCommand(Console console) {
        super(console);
    }

    @Override
    protected int run(Client client) throws IOException {
        long id = client.batchId(batch);
        Answer<Batch> answer = client.post(Route.toBatch(id, "/cancel"));
        if (json) {
            Json.print(answer.json(), console.out());
        } else if (answer.value().state().equals(Batch.DONE)) {
            console.out().println("Batch " + id + " had already ended.");
        } else {
            String left = Words.count(answer.value().counts().cancelled(), "module");
            console.out().println("Batch " + id + " is cancelled, with " + left + " left undone.");
        }
        return Console.OK;
    }
}
