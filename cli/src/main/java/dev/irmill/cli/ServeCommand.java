package dev.irmill.cli;

import dev.irmill.cli.client.DataFlag;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.embedded.Embedded;
import dev.irmill.cli.embedded.HeapTrimmer;
import dev.irmill.pipeline.service.Service;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Run the whole system on this machine, with its API and web pages, until it is stopped.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class ServeCommand extends Subcommand {
    private static final int LAST_PORT = 65_535;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where to listen. Default: 127.0.0.1. Any other network needs IRMILL_TOKEN.")
    String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", description = "Default: 8080. With 0, any that is free.")
    int port = 8080;

    @Mixin
    DataFlag data = new DataFlag();

    ServeCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port < 0 || port > LAST_PORT) {
            throw new Refusal("--port must be from 0 to " + LAST_PORT);
        }
        Path folder = data.folder(console);
        try (Embedded system = start(folder)) {
            system.tell(news -> diagnostics().warning("irmill", news));
            Thread.setDefaultUncaughtExceptionHandler(this::threadDied);
            HeapTrimmer.install();
            console.out().println("irmill is ready at " + system.url() + ", with its data in " + folder);
            console.out().flush();
            // A signal ends the process, and the system's shutdown hook drains it.
            Thread.currentThread().join();
        }
        return Console.OK;
    }

    /** Without one of its threads the server might never answer again, and a supervisor restarts only what exits. */
    private void threadDied(Thread thread, Throwable fault) {
        diagnostics().error("irmill", "the thread " + thread.getName() + " has died of " + fault);
        if (fault instanceof OutOfMemoryError) {
            // Stopping may wait for the thread that has died, so another one does it.
            new Thread(() -> System.exit(Service.OUT_OF_MEMORY)).start();
        }
    }

    private Embedded start(Path folder) throws IOException {
        try (Progress progress = new Progress(console)) {
            progress.show("Starting");
            return Embedded.start(folder, host, port);
        }
    }
}
