package dev.irmill.pipeline.blob;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The life of packs, which keeps a bucket and the database in step although no transaction spans the two.
 *
 * <p>A pack has a new name, is written once, and gains blobs in one transaction after that and never again. A pack that
 * may hold bytes which no blob uses has a row in {@code pack_review}: from before it is written until that transaction,
 * and from when a blob of it is deleted. Reviewing it copies what is still used to a new pack, and then deletes it. So a
 * kill at any point leaves neither a blob without its bytes nor bytes that are never deleted.
 */
final class Packs {
    private static final String TAKE_DUE = """
            UPDATE pack_review SET writing = false, due_at = now() + interval '10 minutes'
            WHERE pack = (SELECT pack FROM pack_review WHERE due_at <= now() ORDER BY due_at LIMIT 1
                          FOR UPDATE SKIP LOCKED)
            RETURNING pack""";

    private static final String REVIEW_NOW = """
            INSERT INTO pack_review (pack) VALUES (?) ON CONFLICT (pack) DO UPDATE SET due_at = now()""";

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final Claims claims;
    private final Bucket bucket;

    Packs(JdbcTemplate jdbc, TransactionTemplate transaction, Claims claims, Bucket bucket) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.claims = claims;
        this.bucket = bucket;
    }

    /**
     * Writes a new pack.
     *
     * @param register called in a transaction, to point blobs' rows to their places; returns how many now do
     */
    void write(List<Blob> blobs, ToIntFunction<List<PackedBlob>> register) {
        UUID pack = UUID.randomUUID();
        jdbc.update(
                "INSERT INTO pack_review (pack, writing, due_at) VALUES (?, true, now() + interval '1 hour')", pack);
        bucket.write(pack, blobs);
        boolean inTime = transaction.execute(status -> {
            boolean unreviewed = jdbc.update("DELETE FROM pack_review WHERE pack = ? AND writing", pack) == 1;
            if (!unreviewed || register.applyAsInt(layOut(pack, blobs)) < blobs.size()) {
                jdbc.update(REVIEW_NOW, pack);
            }
            return unreviewed;
        });
        if (!inTime) {
            throw new BucketException("writing to the bucket took over an hour");
        }
    }

    private static List<PackedBlob> layOut(UUID pack, List<Blob> blobs) {
        List<PackedBlob> places = new ArrayList<>();
        long offset = 0;
        for (Blob blob : blobs) {
            List<Integer> lengths =
                    blob.chunks().stream().map(chunk -> chunk.length).toList();
            places.add(new PackedBlob(blob.hash(), blob.size(), pack, offset, lengths));
            offset += blob.compressedSize();
        }
        return places;
    }

    /** Reviews one pack, and returns whether any was due. A review that is broken off falls due again. */
    boolean reviewNext() {
        List<UUID> due = jdbc.query(TAKE_DUE, (row, number) -> row.getObject(1, UUID.class));
        due.forEach(this::review);
        return !due.isEmpty();
    }

    private void review(UUID pack) {
        List<PackedBlob> used = transaction.execute(status -> {
            Plans.useIndexes(jdbc);
            return jdbc.query("SELECT * FROM blob WHERE pack = ?", (row, number) -> PackedBlob.read(row), pack);
        });
        if (!used.isEmpty()) {
            List<Blob> blobs = bucket.read(used);
            if (blobs.isEmpty()) {
                throw new BucketException("the pack " + pack + " is missing from the bucket");
            }
            write(blobs, places -> move(pack, places));
        }
        bucket.delete(pack);
        jdbc.update("DELETE FROM pack_review WHERE pack = ?", pack);
    }

    private int move(UUID from, List<PackedBlob> places) {
        claims.lock(places.stream().map(PackedBlob::hash).toList());
        List<Object[]> rows = places.stream()
                .map(to -> new Object[] {to.pack(), to.offset(), to.hash().bytes(), from})
                .toList();
        int[] moved = jdbc.batchUpdate("UPDATE blob SET pack = ?, pack_offset = ? WHERE hash = ? AND pack = ?", rows);
        return IntStream.of(moved).sum();
    }
}
