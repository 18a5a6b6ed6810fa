package dev.irmill.cli.compile;

import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import dev.irmill.cli.output.ArtifactFile.NotOursException;
import dev.irmill.cli.output.OutputFolder;
import org.jspecify.annotations.Nullable;

/** What a download has put into the output folder, held against what the batch should have. */
final class Delivery {
    private final long expected;
    private long received;
    private long inTheWay;
    private @Nullable String firstInTheWay;

    Delivery(long expected) {
        this.expected = expected;
    }

    void count(Progress progress) {
        received++;
        progress.show("Downloading", received, Math.max(received, expected), 0);
    }

    void noteInTheWay(NotOursException file) {
        if (inTheWay++ == 0) {
            firstInTheWay = file.getMessage();
        }
    }

    /** Refuses if an artifact is missing, or had to give way to a user's file. */
    void requireWhole() {
        if (inTheWay > 0) {
            String others = inTheWay == 1 ? "" : " (nor " + Words.count(inTheWay - 1, "other file") + ")";
            throw new Refusal(firstInTheWay + others + ": " + OutputFolder.ADVICE);
        }
        if (received < expected) {
            throw new Refusal("the service sent " + received + " of " + Words.count(expected, "artifact")
                    + "; obj and asm exist only if the batch emitted them");
        }
    }
}
