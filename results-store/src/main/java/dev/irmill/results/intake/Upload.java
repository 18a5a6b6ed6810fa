package dev.irmill.results.intake;

import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.BlobWriter;
import dev.irmill.pipeline.blob.Claims;
import dev.irmill.pipeline.blob.Holder;
import dev.irmill.pipeline.input.ModuleNames;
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
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * The modules of one request, stored as they arrive, so that memory does not grow with their number. Its row in
 * {@code upload} holds their blobs until the batch is made, and an upload that breaks off leaves nothing for long.
 */
final class Upload {
    /** Bitcode is about this much smaller than the same module's text. */
    private static final int BITCODE_DENSITY = 4;

    private static final long FLUSH_BYTES = 4 << 20;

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
    private int storedModules;

    Upload(JdbcTemplate jdbc, BlobStore blobs, long maxModuleBytes) {
        this.jdbc = jdbc;
        this.blobs = blobs;
        this.maxModuleBytes = maxModuleBytes;
        this.id = Objects.requireNonNull(
                jdbc.queryForObject("INSERT INTO upload DEFAULT VALUES RETURNING id", Long.class));
    }

    int moduleCount() {
        return storedModules + entries.size();
    }

    void add(String name, InputStream content) throws IOException {
        byte[] start = content.readNBytes(2);
        InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), content);
        Blob blob = writer.read(whole, maxModuleBytes);
        if (blob == null) {
            entries.add(new Entry(name, null, 0, 0));
        } else {
            long weight = isBitcode(start) ? BITCODE_DENSITY * blob.size() : blob.size();
            entries.add(new Entry(name, blob.hash().bytes(), blob.size(), weight));
            unstored.add(blob);
            unstoredBytes += blob.compressedSize();
        }
        if (unstoredBytes >= FLUSH_BYTES || entries.size() >= Claims.MAX_BLOBS) {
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
        if (entries.isEmpty()) {
            return;
        }
        blobs.put(new Holder.Upload(id), unstored);
        unstored.clear();
        unstoredBytes = 0;
        jdbc.update("INSERT INTO upload_part VALUES (?, ?, ?, ?, ?, ?)", insert -> {
            insert.setLong(1, id);
            insert.setInt(2, storedModules);
            insert.setObject(3, entries.stream().map(Entry::name).toArray(String[]::new));
            insert.setObject(4, entries.stream().map(Entry::source).toArray(byte[][]::new));
            insert.setObject(5, entries.stream().mapToLong(Entry::size).toArray());
            insert.setObject(6, entries.stream().mapToLong(Entry::weight).toArray());
        });
        storedModules += entries.size();
        entries.clear();
    }

    /** Refuses the stored modules if two of them have one {@link ModuleNames#stem}. */
    void refuseSharedOutputs() {
        RowCallbackHandler refuse = row -> {
            throw ModuleNames.clash(row.getString(1), row.getString(2));
        };
        jdbc.query("""
                SELECT min(name COLLATE "C"), max(name COLLATE "C") FROM upload_part, unnest(names) AS name
                WHERE upload_id = ?
                GROUP BY CASE WHEN lower(right(name, 3)) IN ('.ll', '.bc') THEN left(name, -3) ELSE name END
                HAVING count(*) > 1 LIMIT 1""", refuse, id);
    }

    /** Gives the modules and their blobs to a batch, in the transaction that {@link #end}s the upload. */
    void become(long batch, Claims claims) {
        jdbc.update("""
                WITH part AS (DELETE FROM upload_part WHERE upload_id = ? RETURNING *)
                INSERT INTO module (batch_id, name, source, source_size, weight)
                SELECT ?, unnest(names), unnest(sources), unnest(sizes), unnest(weights)
                FROM (SELECT * FROM part ORDER BY position) AS in_order""", id, batch);
        claims.transfer(new Holder.Upload(id), new Holder.Batch(batch));
    }

    /** Leaves the blobs to the janitor, and returns whether they were safe from it until now. */
    boolean end() {
        return jdbc.update("DELETE FROM upload WHERE id = ?", id) == 1;
    }
}
