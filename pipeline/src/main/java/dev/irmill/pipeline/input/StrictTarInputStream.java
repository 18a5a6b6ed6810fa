package dev.irmill.pipeline.input;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.jspecify.annotations.Nullable;

/** Reads a tar file only if it is whole. The library alone takes any end of the bytes for the end of the archive. */
public final class StrictTarInputStream extends TarArchiveInputStream {
    static final int RECORD_BYTES = TarConstants.DEFAULT_RCDSIZE;

    /** The library reads long names and pax headers into memory. */
    private static final int MAX_EXTENDED_HEADER_BYTES = 1 << 20;

    /** With blocks of one record, the library skips nothing after the end. */
    public StrictTarInputStream(InputStream in) {
        super(in, RECORD_BYTES, "UTF-8");
    }

    static boolean isHeader(byte[] record) {
        try {
            return record.length == RECORD_BYTES && TarUtils.verifyCheckSum(record);
        } catch (IllegalArgumentException notOctal) {
            return false;
        }
    }

    @Override
    public @Nullable TarArchiveEntry getNextEntry() throws IOException {
        TarArchiveEntry entry = super.getNextEntry();
        if (entry != null) {
            check(entry);
            return entry;
        }
        for (byte[] record = super.readRecord(); record != null; record = super.readRecord()) {
            if (isHeader(record)) {
                throw new IOException("more entries follow its end");
            }
        }
        return null;
    }

    /** Entries that only describe the next one are never returned, so they are checked as the library reads them. */
    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (getCurrentEntry() != null) {
            check(getCurrentEntry());
        }
        return super.read(buffer, offset, length);
    }

    private static void check(TarArchiveEntry entry) throws IOException {
        if (!entry.isCheckSumOK()) {
            throw new IOException("an entry's header has a wrong checksum");
        }
        boolean extendsHeader = entry.isPaxHeader()
                || entry.isGlobalPaxHeader()
                || entry.isGNULongNameEntry()
                || entry.isGNULongLinkEntry();
        if (extendsHeader && entry.getSize() > MAX_EXTENDED_HEADER_BYTES) {
            throw new IOException("an entry's header has " + entry.getSize() + " bytes");
        }
    }

    @Override
    protected byte @Nullable [] readRecord() throws IOException {
        byte[] record = super.readRecord();
        if (!isAtEOF() && record == null) {
            throw new EOFException("its end marker is missing");
        }
        if (isAtEOF() && !isEOFRecord(record)) {
            throw new IOException("an entry's header is blank");
        }
        return record;
    }
}
