package dev.irmill.pipeline.blob;

import java.sql.Types;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Says who needs which blobs. A claim is one row with a holder and a list of hashes, and a blob's row counts the claims
 * that list it. The two change in one transaction, so the count is exact whatever is repeated or killed.
 *
 * <p>Storing a new blob thus writes nothing but its own row and 32 bytes of a list, and no table needs an index on the
 * hashes that it refers to. Blobs are always locked in the order of their hashes, which rules out deadlocks.
 */
public final class Claims {
    /** The most blobs that a caller should put into one claim, since releasing it is one step. */
    public static final int MAX_BLOBS = 1_000;

    private static final String LOCK = "SELECT hash FROM blob WHERE hash = ANY (?) ORDER BY hash FOR UPDATE";

    private static final String RELEASE = """
            WITH gone AS (DELETE FROM blob WHERE hash = ANY (?) AND claims = 1 RETURNING pack),
                 kept AS (UPDATE blob SET claims = claims - 1 WHERE hash = ANY (?) AND claims > 1)
            INSERT INTO pack_review (pack) SELECT DISTINCT pack FROM gone WHERE pack IS NOT NULL ORDER BY pack
            ON CONFLICT DO NOTHING""";

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;

    public Claims(JdbcTemplate jdbc, TransactionTemplate transaction) {
        this.jdbc = jdbc;
        this.transaction = transaction;
    }

    /** Gives those of the blobs that exist one more holder, and returns them. */
    public Set<Hash> share(Holder holder, Collection<Hash> hashes) {
        return transaction.execute(status -> {
            Set<Hash> found = lock(hashes);
            if (!found.isEmpty()) {
                jdbc.update(
                        "UPDATE blob SET claims = claims + 1 WHERE hash = ANY (?)",
                        update -> update.setObject(1, Hash.toSqlArray(found)));
                record(holder, found);
            }
            return found;
        });
    }

    /** Locks those of the blobs that exist, and returns them. A transaction that makes several claims begins so. */
    public Set<Hash> lock(Collection<Hash> hashes) {
        Plans.useIndexes(jdbc);
        return new HashSet<>(jdbc.query(
                LOCK,
                query -> query.setObject(1, Hash.toSqlArray(hashes)),
                (row, number) -> Hash.fromBytes(row.getBytes(1))));
    }

    /** Writes a claim, in the transaction that has counted it in each of these distinct blobs. */
    void record(Holder holder, Collection<Hash> hashes) {
        jdbc.update("""
                INSERT INTO claim (batch_id, upload_id, modules, ends_at, hashes)
                VALUES (?, ?, ?::bigint[], now() + make_interval(secs => ?), ?)""", insert -> {
            insert.setObject(1, holder instanceof Holder.Batch batch ? batch.id() : null, Types.BIGINT);
            insert.setObject(2, holder instanceof Holder.Upload upload ? upload.id() : null, Types.BIGINT);
            insert.setObject(
                    3,
                    holder instanceof Holder.Pending pending ? pending.modules().toArray(Long[]::new) : null);
            insert.setObject(
                    4, holder instanceof Holder.Lease lease ? lease.length().toSeconds() : null, Types.BIGINT);
            insert.setObject(5, Hash.toSqlArray(hashes));
        });
    }

    /** Lets a batch hold what the upload that it was made of has stored. */
    public void transfer(Holder.Upload from, Holder.Batch to) {
        jdbc.update("UPDATE claim SET upload_id = NULL, batch_id = ? WHERE upload_id = ?", to.id(), from.id());
    }

    /** Drops a claim, if it is still there, and with it the blobs that have no other. */
    public void release(long claim) {
        transaction.executeWithoutResult(status -> {
            Plans.useIndexes(jdbc);
            List<Hash> hashes = jdbc.query(
                    "WITH gone AS (DELETE FROM claim WHERE id = ? RETURNING hashes) SELECT unnest(hashes) FROM gone",
                    (row, number) -> Hash.fromBytes(row.getBytes(1)),
                    claim);
            byte[][] locked = Hash.toSqlArray(lock(hashes));
            jdbc.update(RELEASE, update -> {
                update.setObject(1, locked);
                update.setObject(2, locked);
            });
        });
    }
}
