package dev.irmill.cli.client;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Subcommand;
import java.io.IOException;
import picocli.CommandLine.Mixin;

/** A command that does all of its work through a service. */
public abstract class ServiceCommand extends Subcommand {
    /** The help for a parameter that names a batch. */
    protected static final String BATCH = "A batch's number, or a label for the newest batch that has it.";

    @Mixin
    protected ServiceFlags service = new ServiceFlags();

    protected ServiceCommand(Console console) {
        super(console);
    }

    /** Refuses wrong usage before the embedded pipeline, which takes a while to start, is asked anything. */
    protected void checkUsage() {}

    /** Whether it is sure to need workers. */
    protected boolean expectsWork() {
        return false;
    }

    protected abstract int run(Client client) throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        checkUsage();
        try (Client client = expectsWork() ? service.connectForWork(console) : service.connect(console)) {
            int exitCode = run(client);
            console.out().flush();
            return exitCode;
        }
    }
}
