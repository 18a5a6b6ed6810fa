package dev.irmill.cli.compile;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** What becomes of a batch's results. */
final class OutputFlags {
    @Option(names = "--out", paramLabel = "DIR", description = "Where artifacts go. Default: irmill-out.")
    Path folder = Path.of("irmill-out");

    @Option(names = "--json", description = "Print the batch, with its failures, as JSON on standard output.")
    boolean json;
}
