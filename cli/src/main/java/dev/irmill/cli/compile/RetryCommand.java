package dev.irmill.cli.compile;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.client.ServiceCommand;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.output.OutputFolder;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "retry",
        description = "Compile a batch's failed modules again, as a new batch.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class RetryCommand extends ServiceCommand {
    @Parameters(paramLabel = "BATCH", description = BATCH)
    String batch = "";

    @Mixin
    OutputFlags output = new OutputFlags();

    public RetryCommand(Console console) {
        super(console);
    }

    @Override
    protected boolean expectsWork() {
        return true;
    }

    @Override
    protected int run(Client client) throws IOException, InterruptedException {
        long start = System.nanoTime();
        long id = client.post(Route.toBatch(client.batchId(batch), "/retry"))
                .value()
                .id();
        RemoteBatch remote = new RemoteBatch(client, id, console, service, output);
        return remote.collect(new OutputFolder(output.folder), null, Unmade.NONE)
                .report(console, diagnostics(), output.folder, start);
    }
}
