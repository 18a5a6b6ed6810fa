package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Words;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "diff",
        description = "Show how one function's IR and assembly differ between two batches.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class DiffCommand extends QueryCommand {
    @Parameters(index = "0", paramLabel = "BASE", description = BATCH)
    String base = "";

    @Parameters(index = "1", paramLabel = "HEAD", description = "The batch to set against it.")
    String head = "";

    @Parameters(index = "2", paramLabel = "MODULE", description = "A module that both have.")
    String module = "";

    @Parameters(index = "3", paramLabel = "FUNCTION", description = "One of its functions.")
    String function = "";

    public DiffCommand(Console console) {
        super(console);
    }

    @Override
    protected int run(Client client) throws IOException {
        JsonNode diff = client.get(Route.to("/diff")
                .with("base", client.batchId(base))
                .with("head", client.batchId(head))
                .with("module", module)
                .with("function", function));
        if (json) {
            Json.print(diff, console.out());
            return Console.OK;
        }
        printNotes(diff);
        if (diff.hasNonNull("firstDifferingPass")) {
            console.out()
                    .println("First differing pass: "
                            + Words.printable(diff.path("firstDifferingPass").asString()));
        }
        print("IR", diff.path("ll"));
        print("assembly", diff.path("asm"));
        return Console.OK;
    }

    private void print(String what, JsonNode diff) {
        if (!diff.isString()) {
            return;
        }
        String sides = "--- " + what + " in " + base + "\n+++ " + what + " in " + head + "\n";
        String text = diff.asString().isEmpty() ? "No difference in the " + what + ".\n" : sides + diff.asString();
        console.out().print(Words.printable(text));
    }
}
