package dev.irmill.results.retention;

import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.service.Routine;
import dev.irmill.results.StoreProperties;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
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
public class Janitor implements SmartLifecycle {
    /** The advisory lock that is shared by whoever links a module to an existing result, and exclusive for a sweep. */
    public static final long RESULTS_LOCK = 0x69726D696C6CL;

    private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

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
    private final Routine routine = new Routine("janitor", this::round);

    Janitor(JdbcTemplate jdbc, TransactionTemplate transaction, Roster roster, StoreProperties properties) {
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

    private void round() throws InterruptedException {
        // A process that lives for one batch never pays for a sweep, unless batches have expired.
        if (Outages.get("delete old batches", this::deleteExpired) > 0) {
            Outages.run("sweep", this::sweep);
        }
        Thread.sleep(pause().toMillis());
        Outages.run("sweep", this::sweep);
    }

    private Duration pause() {
        Duration wanted = retention == null ? LONGEST_PAUSE : retention.dividedBy(10);
        return Collections.max(List.of(SHORTEST_PAUSE, Collections.min(List.of(wanted, LONGEST_PAUSE))));
    }

    private int deleteExpired() {
        if (retention == null) {
            return 0;
        }
        int deleted = jdbc.update(
                "DELETE FROM batch WHERE finished_at < now() - make_interval(secs => ?)", retention.toSeconds());
        if (deleted > 0) {
            LOG.info("Deleted {} batches that ended more than {} ago", deleted, retention);
        }
        return deleted;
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

    @Override
    public void start() {
        routine.start();
    }

    @Override
    public void stop() {
        routine.stop();
    }

    @Override
    public boolean isRunning() {
        return routine.isRunning();
    }
}
