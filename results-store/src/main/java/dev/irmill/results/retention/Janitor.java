package dev.irmill.results.retention;

import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.service.RoutineBean;
import dev.irmill.results.StoreProperties;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Deletes batches, and then the results and blobs that nothing refers to.
 *
 * <p>It marks and sweeps, so that storing a module pays for no reference counts and no indexes on hashes. The danger is
 * a blob that is stored but not yet referred to. Such a blob belongs to an upload in progress or a running batch, and
 * was touched after that began; so the sweep spares every blob touched since the oldest of those began.
 */
@Component
public class Janitor extends RoutineBean {
    /** The advisory lock that is shared by whoever links a module to an existing result, and exclusive for a sweep. */
    public static final long RESULTS_LOCK = 0x69726D696C6CL;

    private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);
    private static final Duration SWEEP_INTERVAL = Duration.ofHours(6);
    private static final Duration ROUND = Duration.ofMinutes(1);

    private static final String SWEEP_RESULTS = """
            DELETE FROM stage_result WHERE NOT EXISTS (
                SELECT FROM module, unnest(ARRAY[frontend_result, midend_result, backend_result]) AS used (id)
                WHERE used.id = stage_result.id)""";

    /** The inner lock sees a touch made since the statement began, and passes over one that is being made. */
    private static final String SWEEP_BLOBS = """
            WITH used AS MATERIALIZED (
                SELECT source AS hash FROM module
                UNION ALL SELECT unnest(ARRAY[hand_over, ll, obj, asm, log]) FROM stage_result)
            DELETE FROM blob WHERE hash IN (
                SELECT hash FROM blob
                WHERE touched_at < least(now(),
                                         (SELECT min(started_at) FROM upload),
                                         (SELECT min(created_at) FROM batch WHERE state = 'running'))
                  AND NOT EXISTS (SELECT FROM used WHERE used.hash = blob.hash)
                FOR UPDATE SKIP LOCKED)""";

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final Roster roster;
    private final @Nullable Duration retention;
    private long nextSweep = System.nanoTime() + SWEEP_INTERVAL.toNanos();

    Janitor(JdbcTemplate jdbc, TransactionTemplate transaction, Roster roster, StoreProperties properties) {
        super("janitor");
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.roster = roster;
        this.retention = properties.retention();
    }

    /** Deletes a batch that has ended. */
    public void delete(long batch) {
        jdbc.update("DELETE FROM batch WHERE id = ? AND state <> 'running'", batch);
        sweep();
    }

    /** Deletes the batches that ended longer ago than that. */
    public void expire(Duration age) {
        int deleted =
                jdbc.update("DELETE FROM batch WHERE finished_at < now() - make_interval(secs => ?)", age.toSeconds());
        if (deleted > 0) {
            LOG.info("Deleted {} batches that ended more than {} ago", deleted, age);
            sweep();
        }
    }

    /**
     * A sweep reads whole tables, so one that only gathers leftovers is rare, and never delays a short-lived process.
     */
    @Override
    protected void step() throws InterruptedException {
        if (retention != null) {
            Outages.run("delete old batches", () -> expire(retention));
        }
        if (System.nanoTime() - nextSweep >= 0) {
            Outages.run("sweep", this::sweep);
            nextSweep = System.nanoTime() + SWEEP_INTERVAL.toNanos();
        }
        Thread.sleep(ROUND.toMillis());
    }

    private void sweep() {
        roster.forgetDead();
        jdbc.update("DELETE FROM upload WHERE alive_at < now() - interval '1 day'");
        jdbc.update(
                "DELETE FROM attempt WHERE NOT EXISTS (SELECT FROM outbox WHERE outbox.module_id = attempt.module_id)");
        transaction.executeWithoutResult(status -> {
            jdbc.query("SELECT pg_advisory_xact_lock(?)", row -> {}, RESULTS_LOCK);
            sweep(SWEEP_RESULTS);
        });
        transaction.executeWithoutResult(status -> sweep(SWEEP_BLOBS));
    }

    /** A nested loop over tables that the planner believes to be small would take quadratic time. */
    private void sweep(String statement) {
        jdbc.execute("SET LOCAL enable_nestloop = off; SET LOCAL plan_cache_mode = force_custom_plan");
        jdbc.update(statement);
    }
}
