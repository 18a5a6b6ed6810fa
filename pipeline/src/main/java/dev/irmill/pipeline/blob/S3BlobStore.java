package dev.irmill.pipeline.blob;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Keeps the bytes of new blobs in a bucket; those that the database holds stay there. What is stored together shares an
 * object, so that a parcel costs a request or two rather than several for each module.
 */
public final class S3BlobStore implements BlobStore, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(S3BlobStore.class);

    /** Bounds what is read in passing, and copied when a blob goes. A larger blob has a pack of its own. */
    private static final long PACK_BYTES = 4 << 20;

    /** Counts the blobs that were new. */
    private static final String INSERT = """
            WITH stored AS (
                INSERT INTO blob (pack, hash, size, pack_offset, chunk_lengths)
                SELECT ?, hash, size, start, string_to_array(lengths, ',')::integer[]
                FROM unnest(?::bytea[], ?::bigint[], ?::bigint[], ?::text[]) AS packed (hash, size, start, lengths)
                ON CONFLICT (hash) DO UPDATE SET claims = blob.claims + 1 RETURNING claims)
            SELECT count(*) FROM stored WHERE claims = 1""";

    private final JdbcTemplate jdbc;
    private final Claims claims;
    private final Bucket bucket;
    private final Packs packs;

    public S3BlobStore(JdbcTemplate jdbc, TransactionTemplate transaction, S3Properties properties) {
        this.jdbc = jdbc;
        this.claims = new Claims(jdbc, transaction);
        this.bucket = new Bucket(properties);
        this.packs = new Packs(jdbc, transaction, claims, bucket);
    }

    @Override
    public void put(Holder holder, Collection<Blob> blobs) {
        if (blobs.isEmpty()) {
            return;
        }
        SortedMap<Hash, Blob> fresh = Blob.byHash(blobs);
        fresh.keySet().removeAll(claims.share(holder, fresh.keySet()));
        for (List<Blob> pack : inPacks(fresh.values())) {
            packs.write(pack, places -> insert(holder, places));
        }
    }

    private static List<List<Blob>> inPacks(Collection<Blob> blobs) {
        List<List<Blob>> packs = new ArrayList<>();
        long room = 0;
        for (Blob blob : blobs) {
            if (blob.compressedSize() > room) {
                packs.add(new ArrayList<>());
                room = PACK_BYTES;
            }
            packs.get(packs.size() - 1).add(blob);
            room -= blob.compressedSize();
        }
        return packs;
    }

    private int insert(Holder holder, List<PackedBlob> places) {
        List<Hash> hashes = places.stream().map(PackedBlob::hash).toList();
        claims.record(holder, hashes);
        List<Integer> inserted = jdbc.query(
                INSERT,
                insert -> {
                    insert.setObject(1, places.get(0).pack());
                    insert.setObject(2, Hash.toSqlArray(hashes));
                    insert.setObject(
                            3, places.stream().mapToLong(PackedBlob::size).toArray());
                    insert.setObject(
                            4, places.stream().mapToLong(PackedBlob::offset).toArray());
                    insert.setObject(
                            5, places.stream().map(S3BlobStore::lengthsOf).toArray(String[]::new));
                },
                (row, number) -> row.getInt(1));
        return inserted.get(0);
    }

    /** As text, because the rows of an array must all have one length. */
    private static String lengthsOf(PackedBlob place) {
        return place.chunkLengths().stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    /** A pack can be replaced between the look at the rows and its reading. Its blobs are then looked up again. */
    @Override
    public Map<Hash, Blob> get(Collection<Hash> hashes) {
        Map<Hash, Blob> found = new HashMap<>();
        Set<UUID> missedPacks = new HashSet<>();
        Collection<Hash> wanted = hashes;
        while (!wanted.isEmpty()) {
            BlobRows rows = BlobRows.find(jdbc, wanted);
            found.putAll(rows.whole());
            wanted = read(rows.packed(), found, missedPacks);
        }
        return found;
    }

    /** Adds the blobs to those found, and returns the ones that may have moved. */
    private List<Hash> read(List<PackedBlob> packed, Map<Hash, Blob> found, Set<UUID> missedPacks) {
        List<Hash> moved = new ArrayList<>();
        packed.stream().collect(Collectors.groupingBy(PackedBlob::pack)).forEach((pack, places) -> {
            List<Blob> blobs = bucket.read(places);
            if (!blobs.isEmpty()) {
                blobs.forEach(blob -> found.put(blob.hash(), blob));
            } else if (missedPacks.add(pack)) {
                places.forEach(place -> moved.add(place.hash()));
            } else {
                LOG.error("The pack {} is missing from the bucket", pack);
            }
        });
        return moved;
    }

    /** Takes one pack at a time. */
    @Override
    public boolean reclaimSome() {
        return packs.reviewNext();
    }

    public Health health() {
        try {
            bucket.probe();
            return Health.up().build();
        } catch (BucketException e) {
            return Health.down(e).build();
        }
    }

    @Override
    public void close() {
        bucket.close();
    }
}
