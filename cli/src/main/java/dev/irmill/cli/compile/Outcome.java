package dev.irmill.cli.compile;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Diagnostics;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.Batch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a batch ended.
 *
 * @param batch null if it ran with {@code --local}, and so is in no history
 * @param failures by module name
 */
record Outcome(
        @Nullable Long batch,
        Batch.Counts counts,
        int skipped,
        SortedMap<String, Failure> failures,
        List<Batch.Warning> warnings) {

    Outcome with(Unmade unmade) {
        int failed = unmade.failures().size();
        SortedMap<String, Failure> all = new TreeMap<>(failures);
        all.putAll(unmade.failures());
        Batch.Counts sum = new Batch.Counts(
                counts.total() + failed,
                counts.pending(),
                counts.succeeded(),
                counts.failed() + failed,
                counts.cancelled(),
                counts.cached());
        return new Outcome(batch, sum, skipped + unmade.skipped(), all, warnings);
    }

    /** Writes the diagnostics and a line that sums up, and returns the exit code. */
    int report(Console console, Diagnostics diagnostics, Path out, long startNanos) {
        failures.forEach(diagnostics::failure);
        for (Batch.Warning warning : warnings) {
            diagnostics.warning(Words.count(warning.modules(), "module"), warning.message());
        }
        console.err().println(summary(out, Duration.ofNanos(System.nanoTime() - startNanos)));
        return counts.succeeded() == counts.total() ? Console.OK : Console.FAILED;
    }

    /** The batch's JSON with a list of the failed modules added, since that is what a script wants next. */
    ObjectNode addFailuresTo(ObjectNode json) {
        ArrayNode list = json.putArray("failures");
        failures.forEach((name, error) -> list.addObject().put("name", name).putPOJO("error", error));
        return json;
    }

    private String summary(Path out, Duration took) {
        StringBuilder line = new StringBuilder(batch == null ? "Compiled " : "Batch " + batch + ": compiled ");
        if (counts.succeeded() < counts.total()) {
            line.append(Words.number(counts.succeeded())).append(" of ");
        }
        line.append(Words.count(counts.total(), "module"));
        line.append(" into ").append(out).append(" in ").append(Words.duration(took));

        StringJoiner notes = new StringJoiner(", ", " (", ")").setEmptyValue("");
        Words.addCount(notes, counts.failed(), "failed");
        Words.addCount(notes, counts.cancelled(), "cancelled");
        Words.addCount(notes, counts.cached(), "from the cache");
        Words.addCount(notes, skipped, skipped == 1 ? "other file skipped" : "other files skipped");
        return line.append(notes).toString();
    }
}
