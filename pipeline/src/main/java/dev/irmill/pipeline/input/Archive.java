package dev.irmill.pipeline.input;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The entries of an archive, one after another. Any damage is an {@link IOException}, here or from their content. */
interface Archive extends Closeable {
    /**
     * One entry.
     *
     * @param isFile false for folders, links and devices
     * @param content must be read to its end, where its checksum is verified
     */
    record Entry(String name, long size, boolean isFile, boolean isFolder, InputStream content) {}

    @Nullable
    Entry next() throws IOException;
}
