package dev.irmill.results.retention;

import dev.irmill.pipeline.blob.Claims;
import dev.irmill.pipeline.blob.Plans;
import dev.irmill.pipeline.service.Roster;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.support.TransactionTemplate;

/** What work leaves behind: hand-overs, uploads that broke off, and the traces of workers that died or came late. */
@Repository
class Leftovers {
    private static final int CLAIMS_AT_ONCE = 20;
    private static final int BATCHES_AT_ONCE = 1_000;

    /** Each part reads only claims of work in progress, and {@code OFFSET 0} holds it to look-ups from there. */
    private static final String ENDED = """
            SELECT id FROM claim WHERE modules IS NOT NULL
                                   AND NOT EXISTS (SELECT FROM outbox WHERE module_id = ANY (modules) OFFSET 0)
            UNION ALL SELECT id FROM claim WHERE upload_id IS NOT NULL
                                             AND NOT EXISTS (SELECT FROM upload WHERE id = upload_id OFFSET 0)
            UNION ALL SELECT id FROM claim WHERE ends_at <= now()
            LIMIT ?""";

    /** Leaps along the index from each batch to the next, and returns the last that it saw. */
    private static final String FIND_LATE = """
            WITH RECURSIVE holder (id) AS (
                SELECT min(batch_id) FROM claim WHERE batch_id > ?
                UNION ALL
                SELECT (SELECT min(batch_id) FROM claim WHERE batch_id > holder.id) FROM holder WHERE id IS NOT NULL
            ), seen AS (
                SELECT id FROM holder WHERE id IS NOT NULL LIMIT ?
            ), deleted AS (
                INSERT INTO deleted_batch
                SELECT id FROM seen WHERE NOT EXISTS (SELECT FROM batch WHERE id = seen.id OFFSET 0)
                ON CONFLICT DO NOTHING
            )
            SELECT coalesce(max(id), 0) FROM seen""";

    private static final String FORGET_PARTS = """
            DELETE FROM upload_part WHERE (upload_id, position) IN (
                SELECT upload_id, position FROM upload_part
                WHERE NOT EXISTS (SELECT FROM upload WHERE id = upload_id) LIMIT 1000 FOR UPDATE SKIP LOCKED)""";

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final Claims claims;
    private final Roster roster;
    private long lastBatchSeen;

    Leftovers(JdbcTemplate jdbc, TransactionTemplate transaction, Claims claims, Roster roster) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.claims = claims;
        this.roster = roster;
    }

    /** Releases a few claims whose holder, other than a batch, has ended. Returns whether it may have left some. */
    boolean releaseSome() {
        List<Long> ended = byIndexes(ENDED, CLAIMS_AT_ONCE);
        ended.forEach(claims::release);
        return ended.size() == CLAIMS_AT_ONCE;
    }

    /**
     * A worker can store blobs for a batch long after that was deleted, which must then be deleted once more. Returns
     * false when the search has been through all batches.
     */
    synchronized boolean findLateClaims() {
        lastBatchSeen = byIndexes(FIND_LATE, lastBatchSeen, BATCHES_AT_ONCE).get(0);
        return lastBatchSeen != 0;
    }

    /** These tables hold only work in progress. */
    void forgetTheDead() {
        roster.forgetDead();
        jdbc.update("DELETE FROM upload WHERE alive_at < now() - interval '1 day'");
        jdbc.update(FORGET_PARTS);
        jdbc.update(
                "DELETE FROM attempt WHERE NOT EXISTS (SELECT FROM outbox WHERE module_id = attempt.module_id OFFSET 0)");
    }

    private List<Long> byIndexes(String query, Object... arguments) {
        return transaction.execute(status -> {
            Plans.useIndexes(jdbc);
            return jdbc.query(query, (row, number) -> row.getLong(1), arguments);
        });
    }
}
