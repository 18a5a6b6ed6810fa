package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.pipeline.api.Replay;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
    protected boolean expectsWork() {
        return true;
    }

    @Override
    protected int run(Client client) throws IOException {
        long id = client.module(client.batchId(batch), module).value().id();
        Route route = Route.to("/modules/" + id + "/replay").with("function", function);
        return print(client.get(route, Replay.class), this::show);
    }

    private void show(Replay replay) {
        printNotes(replay.notes());
        for (Replay.Step step : replay.steps()) {
            String title = step.step() == 0 ? "; The input" : "; After step " + step.step() + ", " + step.pass();
            String text = diff && step.diff() != null ? step.diff() : step.ir();
            printSection(title, step.ir().isEmpty() ? "; deleted" : Cells.explained(text));
        }
    }
}
