package dev.irmill.cli.compile;

import dev.irmill.cli.client.Answer;
import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.NoService;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.client.ServiceFlags;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.output.OutputFolder;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.ShellWords;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.input.ModuleNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Follows a batch that a service has accepted to its end, and brings its artifacts to disk. */
final class RemoteBatch {
    /** How long a service may be away, as in a restart, before the client gives up. The batch outlives both. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int QUIET_WAIT_SECONDS = 30;
    private static final long REDRAW_MILLIS = 250;
    private static final long RETRY_MILLIS = 1_000;

    private final Client client;
    private final long id;
    private final Console console;
    private final OutputFlags output;
    private final String reattach;

    RemoteBatch(Client client, long id, Console console, ServiceFlags service, OutputFlags output) {
        this.client = client;
        this.id = id;
        this.console = console;
        this.output = output;
        String folder = ShellWords.quote(output.folder.toString());
        this.reattach = "Batch " + id + " is not lost.\n"
                + "  To get its results: irmill download " + id + " --out " + folder + service.asTyped() + "\n"
                + "  To cancel it:       irmill cancel " + id + service.asTyped();
    }

    /**
     * Waits for the batch and downloads it.
     *
     * @param emit the kinds of artifact to fetch; null for those that the batch was asked for
     * @param unmade what this client left out of the upload
     */
    Outcome collect(OutputFolder out, @Nullable String emit, Unmade unmade) throws IOException, InterruptedException {
        Thread hint = new Thread(() -> console.err().println("\nInterrupted. " + reattach));
        Runtime.getRuntime().addShutdownHook(hint);
        try (Progress progress = new Progress(console)) {
            Answer<Batch> ended = awaitEnd(progress);
            Batch batch = ended.value();
            Outcome outcome = outcomeOf(batch).with(unmade);
            clearUnfinished(outcome, out);
            download(batch, Objects.requireNonNullElse(emit, batch.options().text(BatchOption.EMIT)), out, progress);
            if (output.json) {
                ObjectNode json = ended.json().asObject().put("skipped", outcome.skipped());
                Json.print(outcome.addFailuresTo(json), console.out());
            }
            return outcome;
        } catch (NoService e) {
            throw new Refusal(e.getMessage() + "\n" + reattach, e);
        } finally {
            forget(hint);
        }
    }

    private Answer<Batch> awaitEnd(Progress progress) throws IOException, InterruptedException {
        Route route = Route.toBatch(id, "").with("wait", console.interactive() ? null : QUIET_WAIT_SECONDS);
        Instant lastAnswer = null;
        while (true) {
            try {
                Answer<Batch> batch = client.get(route, Batch.class);
                lastAnswer = Instant.now();
                if (!batch.value().state().equals(Batch.RUNNING)) {
                    return batch;
                }
                Batch.Counts counts = batch.value().counts();
                progress.show("Compiling", counts.total() - counts.pending(), counts.total(), counts.failed());
                Thread.sleep(REDRAW_MILLIS);
            } catch (NoService e) {
                if (lastAnswer == null || Instant.now().isAfter(lastAnswer.plus(PATIENCE))) {
                    throw e;
                }
                progress.show("Waiting for the service to come back");
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    private void clearUnfinished(Outcome outcome, OutputFolder out) throws IOException {
        for (String module : outcome.failures().keySet()) {
            out.clear(ModuleNames.stem(module), null);
        }
        if (outcome.counts().cancelled() > 0) {
            for (ModuleItem module : modules(ModuleItem.CANCELLED)) {
                out.clear(ModuleNames.stem(module.name()), null);
            }
        }
    }

    private void download(Batch batch, String kinds, OutputFolder out, Progress progress) throws IOException {
        Route route = Route.toBatch(id, "/artifacts").with("emit", kinds).with("stamps", true);
        long expected = (long) batch.counts().succeeded()
                * ArtifactKind.parseList(kinds).size();
        try (InputStream body = client.download(route)) {
            Download.unpack(body, batch.options(), out, expected, progress).requireWhole();
        } catch (IOException e) {
            if (e instanceof NoService || e instanceof FileSystemException) {
                throw e;
            }
            throw new IOException("the download of batch " + id + " broke off: " + e.getMessage(), e);
        }
    }

    private Outcome outcomeOf(Batch batch) throws IOException {
        SortedMap<String, Failure> failures = new TreeMap<>();
        if (batch.counts().failed() > 0) {
            for (ModuleItem module : modules(ModuleItem.FAILED)) {
                failures.put(module.name(), Objects.requireNonNull(module.error()));
            }
        }
        return new Outcome(id, batch.counts(), batch.skipped(), failures, batch.warnings());
    }

    private List<ModuleItem> modules(String state) throws IOException {
        return client.all(Route.toBatch(id, "/modules").with("state", state), ModuleItem.class)
                .value();
    }

    /** After Ctrl-C an embedded service stops under this thread, which then waits for the end and reports nothing. */
    private static void forget(Thread hint) throws InterruptedException {
        try {
            Runtime.getRuntime().removeShutdownHook(hint);
        } catch (IllegalStateException shuttingDown) {
            Thread.currentThread().join();
        }
    }
}
