package dev.irmill.pipeline.blob;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps a blob's first chunk in its row of {@code blob}, and any others in {@code blob_chunk}. */
public final class PostgresBlobStore implements BlobStore {
    /** Returns the blobs that are new and have further chunks. */
    private static final String INSERT_FIRST = """
            WITH stored AS (
                INSERT INTO blob (hash, size, data) SELECT * FROM unnest(?::bytea[], ?::bigint[], ?::bytea[])
                ON CONFLICT (hash) DO UPDATE SET claims = blob.claims + 1 RETURNING hash, size, claims)
            SELECT hash FROM stored WHERE claims = 1 AND size > %d""".formatted(Blob.CHUNK_BYTES);

    private static final String INSERT_FURTHER = "INSERT INTO blob_chunk (hash, position, data) VALUES (?, ?, ?)";

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final Claims claims;

    public PostgresBlobStore(JdbcTemplate jdbc, TransactionTemplate transaction) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.claims = new Claims(jdbc, transaction);
    }

    @Override
    public void put(Holder holder, Collection<Blob> blobs) {
        if (blobs.isEmpty()) {
            return;
        }
        SortedMap<Hash, Blob> distinct = Blob.byHash(blobs);
        transaction.executeWithoutResult(status -> {
            for (Hash unfinished : insertFirstChunks(distinct)) {
                insertFurtherChunks(Objects.requireNonNull(distinct.get(unfinished)));
            }
            claims.record(holder, distinct.keySet());
        });
    }

    private List<Hash> insertFirstChunks(SortedMap<Hash, Blob> blobs) {
        long[] sizes = blobs.values().stream().mapToLong(Blob::size).toArray();
        byte[][] chunks =
                blobs.values().stream().map(blob -> blob.chunks().get(0)).toArray(byte[][]::new);
        return jdbc.query(
                INSERT_FIRST,
                insert -> {
                    insert.setObject(1, Hash.toSqlArray(blobs.keySet()));
                    insert.setObject(2, sizes);
                    insert.setObject(3, chunks);
                },
                (row, number) -> Hash.fromBytes(row.getBytes(1)));
    }

    private void insertFurtherChunks(Blob blob) {
        List<Object[]> rows = new ArrayList<>();
        for (int position = 1; position < blob.chunks().size(); position++) {
            rows.add(new Object[] {blob.hash().bytes(), position, blob.chunks().get(position)});
        }
        jdbc.batchUpdate(INSERT_FURTHER, rows);
    }

    @Override
    public Map<Hash, Blob> get(Collection<Hash> hashes) {
        BlobRows rows = BlobRows.find(jdbc, hashes);
        if (!rows.packed().isEmpty()) {
            throw new BucketException("blobs of this database are in S3, and irmill.blobs.s3.bucket is not set");
        }
        return rows.whole();
    }
}
