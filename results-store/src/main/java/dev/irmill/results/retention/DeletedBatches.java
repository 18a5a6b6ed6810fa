package dev.irmill.results.retention;

import dev.irmill.pipeline.blob.Claims;
import dev.irmill.pipeline.blob.Plans;
import java.time.Duration;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The batches that users can no longer see, and whose rows and blobs are still to go. A batch gives up its modules
 * first, then the results that it inherited, and last its claims, when no result depends on them any more.
 */
@Repository
class DeletedBatches {
    private static final int BATCHES_AT_ONCE = 100;
    private static final int MODULES_AT_ONCE = 250;
    private static final int CLAIMS_AT_ONCE = 20;

    private static final String ADD = """
            WITH gone AS (DELETE FROM batch WHERE id = ANY (ARRAY (%s)) RETURNING id)
            INSERT INTO deleted_batch SELECT id FROM gone""";

    private static final String EXPIRED = """
            SELECT id FROM batch WHERE finished_at < now() - make_interval(secs => ?)
            ORDER BY created_at LIMIT ? FOR UPDATE SKIP LOCKED""";

    private static final String REMOVE_MODULES = """
            WITH chosen AS (SELECT ARRAY (SELECT id FROM module WHERE batch_id = ? ORDER BY batch_id, id LIMIT ?) AS ids),
                 unsent AS (DELETE FROM outbox WHERE module_id = ANY ((SELECT ids FROM chosen)::bigint[]))
            DELETE FROM module WHERE id = ANY ((SELECT ids FROM chosen)::bigint[]) RETURNING id""";

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final Claims claims;
    private final Inheritance inheritance;

    DeletedBatches(JdbcTemplate jdbc, TransactionTemplate transaction, Claims claims) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.claims = claims;
        this.inheritance = new Inheritance(jdbc, claims);
    }

    /** Waits for whoever has locked the batch. Those who come later find none, and drop what they had for it. */
    boolean add(long batch) {
        return jdbc.update(ADD.formatted("SELECT ?::bigint"), batch) == 1;
    }

    int addOlderThan(Duration age) {
        return jdbc.update(ADD.formatted(EXPIRED), age.toSeconds(), BATCHES_AT_ONCE);
    }

    /** Takes one step with the oldest batch, and returns whether there was one. */
    boolean removeSome() {
        List<Long> oldest = ids("SELECT id FROM deleted_batch ORDER BY id LIMIT 1");
        for (long batch : oldest) {
            transaction.execute(status -> removeRows(batch)).forEach(claims::release);
        }
        return !oldest.isEmpty();
    }

    /** Returns claims that may now be released, which needs no lock. */
    private List<Long> removeRows(long batch) {
        ResultsLock.takeAlone(jdbc);
        Plans.useIndexes(jdbc);
        List<Long> modules = ids(REMOVE_MODULES, batch, MODULES_AT_ONCE);
        if (!modules.isEmpty()) {
            inheritance.settleMadeBy(modules);
            return List.of();
        }
        if (inheritance.settleSomeInheritedBy(batch)) {
            return List.of();
        }
        List<Long> unneeded = ids("SELECT id FROM claim WHERE batch_id = ? LIMIT ?", batch, CLAIMS_AT_ONCE);
        if (unneeded.isEmpty()) {
            jdbc.update("DELETE FROM deleted_batch WHERE id = ?", batch);
        }
        return unneeded;
    }

    private List<Long> ids(String query, Object... arguments) {
        return jdbc.query(query, (row, number) -> row.getLong(1), arguments);
    }
}
