package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.api.Diff;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Show how one function, variable or setting differs between two batches.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class DiffCommand extends QueryCommand {
    @Parameters(index = "0", paramLabel = "BASE", description = BATCH)
    String base = "";

    @Parameters(index = "1", paramLabel = "HEAD", description = "The batch to set against it.")
    String head = "";

    @Parameters(index = "2", paramLabel = "MODULE", description = "A module that both have.")
    String module = "";

    @Parameters(
            index = "3",
            paramLabel = "FUNCTION",
            description = "One of its functions, mangled or not, or another name that compare lists.")
    String function = "";

    public DiffCommand(Console console) {
        super(console);
    }

    @Override
    protected int run(Client client) throws IOException {
        Route route = Route.to("/diff")
                .with("base", client.batchId(base))
                .with("head", client.batchId(head))
                .with("module", module)
                .with("function", function);
        return print(client.get(route, Diff.class), this::show);
    }

    private void show(Diff diff) {
        printNotes(diff.notes());
        if (diff.firstDifferingPass() != null) {
            console.out().println("First differing pass: " + Words.printable(diff.firstDifferingPass()));
        }
        show("IR", diff.ll());
        show("assembly", diff.asm());
    }

    private void show(String what, @Nullable String diff) {
        if (diff == null) {
            return;
        }
        String sides = "--- " + what + " in " + base + "\n+++ " + what + " in " + head + "\n";
        String text = diff.isEmpty() ? "No difference in the " + what + ".\n" : sides + Cells.explained(diff);
        console.out().print(Words.printable(text));
    }
}
