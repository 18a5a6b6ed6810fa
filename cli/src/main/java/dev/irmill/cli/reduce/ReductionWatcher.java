package dev.irmill.cli.reduce;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.reduce.Reducer;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Shows how a reduction goes, and saves what it has. Without a terminal, it prints a line each time the size halves. */
final class ReductionWatcher implements Reducer.Watcher {
    private final Console console;
    private final Progress progress;
    private final @Nullable ReducedFile file;
    private long reportedBytes = Long.MAX_VALUE;

    ReductionWatcher(Console console, Progress progress, @Nullable ReducedFile file) {
        this.console = console;
        this.progress = progress;
        this.file = file;
    }

    @Override
    public boolean goesOn(String simplification, Reducer.Result soFar) {
        String state = Words.count(soFar.text().length, "byte") + " after " + Words.count(soFar.trials(), "trial")
                + ", at " + simplification;
        progress.show(state);
        if (!console.interactive() && soFar.text().length <= reportedBytes / 2) {
            console.err().println(state);
            reportedBytes = soFar.text().length;
        }
        try {
            if (file != null) {
                file.update(soFar.text(), false);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return true;
    }
}
