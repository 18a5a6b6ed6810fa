package dev.irmill.pipeline.blob;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/**
 * Where in a bucket a blob is: its chunks stand end to end in an object that it shares with others, a pack.
 *
 * @param size of the uncompressed bytes
 */
record PackedBlob(Hash hash, long size, UUID pack, long offset, List<Integer> chunkLengths) {
    /** A row of {@code blob}. */
    static PackedBlob read(ResultSet row) throws SQLException {
        return new PackedBlob(
                Hash.fromBytes(row.getBytes("hash")),
                row.getLong("size"),
                row.getObject("pack", UUID.class),
                row.getLong("pack_offset"),
                List.of((Integer[]) row.getArray("chunk_lengths").getArray()));
    }

    /** The offset just past its last chunk. */
    long end() {
        return offset + chunkLengths.stream().mapToLong(Integer::longValue).sum();
    }
}
