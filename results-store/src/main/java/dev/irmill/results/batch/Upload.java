package dev.irmill.results.batch;

import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.BlobWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The modules of one request, stored as they arrive. Nothing refers to their blobs until the batch is made, so an
 * upload that breaks off leaves only garbage; its row in {@code upload} keeps the collector away in the meantime.
 */
final class Upload {
    /** Bitcode is about this much smaller than the same module's text. */
    private static final int BITCODE_DENSITY = 4;

    private static final long FLUSH_BYTES = 4 << 20;
    private static final int FLUSH_BLOBS = 1_000;
    private static final int ROWS_AT_ONCE = 5_000;

    /** A module of the upload. It has no source if it is over the limit. */
    private record Entry(String name, byte @Nullable [] source, long size, long weight) {}

    private final JdbcTemplate jdbc;
    private final BlobStore blobs;
    private final long maxModuleBytes;
    private final long id;
    private final BlobWriter writer = new BlobWriter();
    private final List<Entry> entries = new ArrayList<>();
    private final List<Blob> unstored = new ArrayList<>();
    private long unstoredBytes;

    Upload(JdbcTemplate jdbc, BlobStore blobs, long maxModuleBytes) {
        this.jdbc = jdbc;
        this.blobs = blobs;
        this.maxModuleBytes = maxModuleBytes;
        this.id = Objects.requireNonNull(
                jdbc.queryForObject("INSERT INTO upload DEFAULT VALUES RETURNING id", Long.class));
    }

    int moduleCount() {
        return entries.size();
    }

    void add(String name, InputStream content) throws IOException {
        byte[] start = content.readNBytes(2);
        InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), content);
        Blob blob = writer.read(whole, maxModuleBytes);
        if (blob == null) {
            entries.add(new Entry(name, null, 0, 0));
            return;
        }
        long weight = isBitcode(start) ? BITCODE_DENSITY * blob.size() : blob.size();
        entries.add(new Entry(name, blob.hash().bytes(), blob.size(), weight));
        unstored.add(blob);
        unstoredBytes += blob.compressedSize();
        if (unstoredBytes >= FLUSH_BYTES || unstored.size() >= FLUSH_BLOBS) {
            flush();
            jdbc.update("UPDATE upload SET alive_at = now() WHERE id = ?", id);
        }
    }

    /** Plain or in its wrapper. */
    private static boolean isBitcode(byte[] start) {
        return Arrays.equals(start, new byte[] {'B', 'C'})
                || Arrays.equals(start, new byte[] {(byte) 0xDE, (byte) 0xC0});
    }

    void flush() {
        blobs.put(unstored);
        unstored.clear();
        unstoredBytes = 0;
    }

    void insertModules(long batch) {
        for (int from = 0; from < entries.size(); from += ROWS_AT_ONCE) {
            List<Entry> part = entries.subList(from, Math.min(entries.size(), from + ROWS_AT_ONCE));
            jdbc.update("""
                    INSERT INTO module (batch_id, name, source, source_size, weight)
                    SELECT ?, * FROM unnest(?::text[], ?::bytea[], ?::bigint[], ?::bigint[])""", insert -> {
                insert.setLong(1, batch);
                insert.setObject(2, part.stream().map(Entry::name).toArray(String[]::new));
                insert.setObject(3, part.stream().map(Entry::source).toArray(byte[][]::new));
                insert.setObject(4, part.stream().mapToLong(Entry::size).toArray());
                insert.setObject(5, part.stream().mapToLong(Entry::weight).toArray());
            });
        }
    }

    /** Leaves the blobs to the collector, and returns whether they were safe from it until now. */
    boolean end() {
        return jdbc.update("DELETE FROM upload WHERE id = ?", id) == 1;
    }
}
