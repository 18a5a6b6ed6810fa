package dev.irmill.pipeline.input;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.jspecify.annotations.Nullable;

/** A tar file in any of its dialects, from Version 7's to pax. */
final class TarArchive implements Archive {
    private final StrictTarInputStream tar;

    TarArchive(InputStream in) {
        this.tar = new StrictTarInputStream(in);
    }

    @Override
    public @Nullable Entry next() throws IOException {
        TarArchiveEntry entry = tar.getNextEntry();
        if (entry == null) {
            return null;
        }
        boolean isSpecial = entry.isSymbolicLink()
                || entry.isLink()
                || entry.isFIFO()
                || entry.isCharacterDevice()
                || entry.isBlockDevice();
        boolean isFolder = entry.isDirectory();
        return new Entry(entry.getName(), entry.getRealSize(), !isSpecial && !isFolder, isFolder, tar);
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }
}
