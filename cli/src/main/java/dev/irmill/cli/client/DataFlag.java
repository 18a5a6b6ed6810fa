package dev.irmill.cli.client;

import dev.irmill.cli.console.Console;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the embedded pipeline keeps its state. */
public final class DataFlag {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            order = 901,
            description = "The embedded pipeline's state. Default: irmill under XDG_DATA_HOME.")
    @Nullable
    Path given;

    public Path folder(Console console) {
        if (given != null) {
            return given;
        }
        String shared = console.variable("XDG_DATA_HOME");
        String home = Objects.requireNonNullElse(console.variable("HOME"), System.getProperty("user.home"));
        return shared == null ? Path.of(home, ".local", "share", "irmill") : Path.of(shared, "irmill");
    }
}
