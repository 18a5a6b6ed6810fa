package dev.irmill.pipeline.input;

import dev.irmill.ir.CompileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.Iterator;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.io.input.ChecksumInputStream;
import org.jspecify.annotations.Nullable;

/** A zip file, read by the directory at its end: only that shows that it is whole, and which entries are links. */
final class ZipArchive implements Archive {
    /** The library holds the directory in memory, at several times its size in the file. */
    private static final long MAX_DIRECTORY_BYTES = Runtime.getRuntime().maxMemory() / 32;

    private final ZipFile zip;
    private final Iterator<ZipArchiveEntry> entries;
    private InputStream content = InputStream.nullInputStream();

    /** Leaves the channel open. */
    ZipArchive(SeekableByteChannel file, String label) throws IOException {
        Rationed rationed = new Rationed(file, label);
        try {
            zip = ZipFile.builder().setSeekableByteChannel(rationed).get();
        } catch (IOException e) {
            throw new IOException("the directory at its end is missing or wrong", e);
        }
        rationed.left = Long.MAX_VALUE;
        entries = zip.getEntriesInPhysicalOrder().asIterator();
    }

    @Override
    public @Nullable Entry next() throws IOException {
        content.close();
        if (!entries.hasNext()) {
            return null;
        }
        ZipArchiveEntry entry = entries.next();
        if (!zip.canReadEntryData(entry) || entry.getMethod() == ZipMethod.XZ.getCode()) {
            throw CompileException.invalid(
                    entry.getName() + " is encrypted, or compressed in a way that irmill does not read");
        }
        content = ChecksumInputStream.builder()
                .setInputStream(zip.getInputStream(entry))
                .setChecksum(new CRC32())
                .setExpectedChecksumValue(entry.getCrc())
                .setCountThreshold(Long.MAX_VALUE)
                .get();
        boolean isFile = !entry.isDirectory() && !entry.isUnixSymlink();
        return new Entry(entry.getName(), entry.getSize(), isFile, entry.isDirectory(), content);
    }

    @Override
    public void close() throws IOException {
        content.close();
        zip.close();
    }

    /** Lets the library read only so much. Closing does nothing. */
    private static final class Rationed implements SeekableByteChannel {
        private final SeekableByteChannel file;
        private final String label;
        private long left = MAX_DIRECTORY_BYTES;

        Rationed(SeekableByteChannel file, String label) {
            this.file = file;
            this.label = label;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            int read = file.read(into);
            left -= Math.max(0, read);
            if (left < 0) {
                throw CompileException.limit(label + " has more entries than a zip can have in a heap of "
                        + (Runtime.getRuntime().maxMemory() >> 20) + " MB: pack them as a tar");
            }
            return read;
        }

        @Override
        public long position() throws IOException {
            return file.position();
        }

        @Override
        public SeekableByteChannel position(long position) throws IOException {
            file.position(position);
            return this;
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public int write(ByteBuffer from) {
            throw new NonWritableChannelException();
        }

        @Override
        public SeekableByteChannel truncate(long size) {
            throw new NonWritableChannelException();
        }

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() {}
    }
}
