package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "replay",
        description = "Run a module's passes again, and print one function after each pass that changes it.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ReplayCommand extends QueryCommand {
    @Parameters(index = "0", paramLabel = "BATCH", description = BATCH)
    String batch = "";

    @Parameters(index = "1", paramLabel = "MODULE", description = "One of its modules.")
    String module = "";

    @Parameters(index = "2", paramLabel = "FUNCTION", description = "One of that module's functions.")
    String function = "";

    @Option(names = "--diff", description = "Print what each pass changed, rather than the whole function.")
    boolean diff;

    public ReplayCommand(Console console) {
        super(console);
    }

    @Override
    protected int run(Client client) throws IOException {
        long id = client.module(client.batchId(batch), module).path("id").asLong();
        JsonNode replay = client.get(Route.to("/modules/" + id + "/replay").with("function", function));
        if (json) {
            Json.print(replay, console.out());
            return Console.OK;
        }
        printNotes(replay);
        for (JsonNode step : replay.path("steps")) {
            int number = step.path("step").asInt();
            String title = number == 0
                    ? "; The input"
                    : "; After step " + number + ", " + step.path("pass").asString();
            String text =
                    step.path(diff && step.hasNonNull("diff") ? "diff" : "ir").asString();
            printSection(title, step.path("ir").asString().isEmpty() ? "; deleted" : text);
        }
        return Console.OK;
    }
}
