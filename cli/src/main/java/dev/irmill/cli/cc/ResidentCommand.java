package dev.irmill.cli.cc;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resident", hidden = true, description = "Serve irmill cc, which starts this when it needs it.")
public final class ResidentCommand extends Subcommand {
    private static final String IDLE_SECONDS = "IRMILL_IDLE_SECONDS";
    private static final String DEFAULT_IDLE_SECONDS = "600";

    @Parameters(index = "0", paramLabel = "SOCKET")
    String socket = "";

    @Parameters(index = "1", paramLabel = "BUILD")
    String build = "";

    public ResidentCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        String seconds = Objects.requireNonNullElse(console.variable(IDLE_SECONDS), DEFAULT_IDLE_SECONDS);
        if (!seconds.matches("[1-9][0-9]{0,7}")) {
            throw new Refusal(IDLE_SECONDS + " must be a whole number from 1 to 99999999, not '" + seconds + "'");
        }
        new Resident(Path.of(socket), build, Duration.ofSeconds(Long.parseLong(seconds))).serve();
        return Console.OK;
    }
}
