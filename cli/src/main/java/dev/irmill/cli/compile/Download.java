package dev.irmill.cli.compile;

import dev.irmill.cli.console.Progress;
import dev.irmill.cli.output.ArtifactFile.NotOursException;
import dev.irmill.cli.output.Origin;
import dev.irmill.cli.output.OutputFolder;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.input.StrictTarInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;

/** Unpacks the archive of a batch's artifacts into the output folder. */
final class Download {
    private static final int BUFFER_BYTES = 1 << 16;

    private Download() {}

    /** Goes on past files that are not irmill's to replace. */
    static Delivery unpack(InputStream body, CompileOptions options, OutputFolder out, long expected, Progress progress)
            throws IOException {
        Delivery delivery = new Delivery(expected);
        String lastStem = null;
        try (StrictTarInputStream tar = new StrictTarInputStream(new BufferedInputStream(body, BUFFER_BYTES))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                String stamp = Objects.requireNonNullElse(
                        entry.getExtraPaxHeader("comment"),
                        entry.getLastModifiedTime().toString());
                Origin origin = Origin.remote(stamp, options);
                String stem = OutputFolder.stemOf(entry.getName());
                if (!stem.equals(lastStem)) {
                    out.clear(stem, origin);
                    lastStem = stem;
                }
                try {
                    out.write(entry.getName(), tar, origin);
                } catch (NotOursException e) {
                    delivery.noteInTheWay(e);
                }
                delivery.count(progress);
            }
        }
        return delivery;
    }
}
