package dev.irmill.cli.client;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Diagnostics;
import dev.irmill.cli.console.Progress;
import dev.irmill.cli.embedded.DataFolder;
import dev.irmill.cli.embedded.Embedded;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the service that runs on a data folder, or hosts one in this process for as long as the client is open. */
final class FolderService {
    private FolderService() {}

    static Client connect(Path folder, @Nullable String token, boolean expectsWork, Console console)
            throws IOException {
        while (true) {
            Optional<URI> running = DataFolder.runningOn(folder);
            if (running.isPresent()) {
                return new Client(running.get(), token, () -> {});
            }
            try (Progress progress = new Progress(console)) {
                progress.show("Starting the embedded pipeline");
                Embedded system = Embedded.startForCommand(folder, expectsWork);
                system.tell(news -> new Diagnostics(console, false).warning("irmill", news));
                return new Client(system.url(), token, () -> stop(system, console));
            } catch (DataFolder.InUseException lostTheRace) {
                // Another command started one just now, and the next round finds it.
            }
        }
    }

    private static void stop(Embedded system, Console console) throws IOException {
        try (Progress progress = new Progress(console)) {
            progress.show("Waiting for other commands that use this pipeline");
            system.awaitGuests();
        } finally {
            // It stops with the JVM, and more quickly so.
            if (!console.isWholeProcess()) {
                system.close();
            }
        }
    }
}
