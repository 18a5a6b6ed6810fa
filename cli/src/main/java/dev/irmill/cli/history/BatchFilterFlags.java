package dev.irmill.cli.history;

import dev.irmill.cli.client.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Narrows a list to some batches. */
final class BatchFilterFlags {
    @Option(names = "--label", paramLabel = "TEXT", description = "Only batches with this label.")
    @Nullable
    String label;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Only batches since a date, a time or an age like 7d.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Only batches before it.")
    @Nullable
    String until;

    @Option(
            names = "--match",
            paramLabel = "HOW",
            description =
                    "How names match: exact, or part, in either case. Default: by parts only if nothing has the name.")
    @Nullable
    String match;

    Route narrow(Route route) {
        return route.with("match", match)
                .with("label", label)
                .with("since", since)
                .with("until", until);
    }
}
