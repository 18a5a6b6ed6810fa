package dev.irmill.cli.history;

import dev.irmill.cli.console.Refusal;
import picocli.CommandLine.Option;

/** How many items of a list to print. */
final class LimitFlag {
    @Option(
            names = "--limit",
            paramLabel = "N",
            order = 700,
            description = "The most items to print; 0 for all. Default: 50.")
    int given = 50;

    int value() {
        if (given < 0) {
            throw new Refusal("--limit cannot be negative");
        }
        return given == 0 ? Integer.MAX_VALUE : given;
    }
}
