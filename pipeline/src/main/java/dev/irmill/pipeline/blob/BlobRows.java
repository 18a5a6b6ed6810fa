package dev.irmill.pipeline.blob;

import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * What the database has on some blobs.
 *
 * @param whole those whose bytes it holds
 * @param packed those whose bytes are in a bucket
 */
record BlobRows(Map<Hash, Blob> whole, List<PackedBlob> packed) {
    /** The lateral joins hold the planner to index look-ups, however empty the tables were when it last looked. */
    private static final String SELECT = """
            SELECT wanted.hash, chunk.*
            FROM unnest(?::bytea[]) AS wanted (hash),
            LATERAL (SELECT size, 0 AS position, data, pack, pack_offset, chunk_lengths
                     FROM blob WHERE hash = wanted.hash
                     UNION ALL
                     SELECT NULL, position, data, NULL, NULL, NULL FROM blob_chunk WHERE hash = wanted.hash
                     ORDER BY position) AS chunk""";

    static BlobRows find(JdbcTemplate jdbc, Collection<Hash> hashes) {
        Map<Hash, Blob> whole = new HashMap<>();
        List<PackedBlob> packed = new ArrayList<>();
        if (hashes.isEmpty()) {
            return new BlobRows(whole, packed);
        }
        jdbc.query(SELECT, query -> query.setObject(1, Hash.toSqlArray(Set.copyOf(hashes))), (ResultSet row) -> {
            byte[] data = row.getBytes("data");
            if (data == null) {
                packed.add(PackedBlob.read(row));
                return;
            }
            Hash hash = Hash.fromBytes(row.getBytes("hash"));
            if (row.getInt("position") == 0) {
                whole.put(hash, new Blob(hash, row.getLong("size"), new ArrayList<>()));
            }
            Objects.requireNonNull(whole.get(hash)).chunks().add(data);
        });
        return new BlobRows(whole, packed);
    }
}
