package dev.irmill.pipeline.blob;

import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps a blob's first chunk in its row of {@code blob}, and any others in {@code blob_chunk}. */
public final class PostgresBlobStore implements BlobStore {
    private static final String INSERT_FIRST = """
            INSERT INTO blob (hash, size, data) VALUES (?, ?, ?)
            ON CONFLICT (hash) DO UPDATE SET touched_at = greatest(blob.touched_at, now())""";
    private static final String INSERT_FURTHER =
            "INSERT INTO blob_chunk (hash, position, data) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";

    /** The lateral joins hold the planner to index look-ups, however empty the tables were when it last looked. */
    private static final String SELECT = """
            SELECT wanted.hash, chunk.size, chunk.position, chunk.data
            FROM unnest(?::bytea[]) AS wanted (hash),
            LATERAL (SELECT size, 0 AS position, data FROM blob WHERE hash = wanted.hash
                     UNION ALL
                     SELECT NULL, position, data FROM blob_chunk WHERE hash = wanted.hash
                     ORDER BY position) AS chunk""";

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;

    public PostgresBlobStore(JdbcTemplate jdbc, TransactionTemplate transaction) {
        this.jdbc = jdbc;
        this.transaction = transaction;
    }

    @Override
    public void put(Collection<Blob> blobs) {
        if (blobs.isEmpty()) {
            return;
        }
        // In the order of their hashes, so that two writers of the same blobs cannot deadlock.
        SortedMap<Hash, Blob> distinct = new TreeMap<>();
        blobs.forEach(blob -> distinct.put(blob.hash(), blob));
        List<Object[]> first = new ArrayList<>();
        List<Object[]> further = new ArrayList<>();
        for (Blob blob : distinct.values()) {
            byte[] hash = blob.hash().bytes();
            first.add(new Object[] {hash, blob.size(), blob.chunks().get(0)});
            for (int position = 1; position < blob.chunks().size(); position++) {
                further.add(new Object[] {hash, position, blob.chunks().get(position)});
            }
        }
        transaction.executeWithoutResult(status -> {
            jdbc.batchUpdate(INSERT_FIRST, first);
            jdbc.batchUpdate(INSERT_FURTHER, further);
        });
    }

    @Override
    public Map<Hash, Blob> get(Collection<Hash> hashes) {
        Map<Hash, Blob> found = new HashMap<>();
        if (hashes.isEmpty()) {
            return found;
        }
        jdbc.query(SELECT, query -> query.setObject(1, Hash.toSqlArray(Set.copyOf(hashes))), (ResultSet row) -> {
            Hash hash = Hash.fromBytes(row.getBytes("hash"));
            if (row.getInt("position") == 0) {
                found.put(hash, new Blob(hash, row.getLong("size"), new ArrayList<>()));
            }
            Objects.requireNonNull(found.get(hash)).chunks().add(row.getBytes("data"));
        });
        return found;
    }
}
