package dev.irmill.results.flow;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.bus.Parcel;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

/** The pending modules, and which of them are on the bus. */
@Repository
public class Outbox {
    /** From this many new rows on, the planner's idea of the tables is worth refreshing. */
    private static final int ANALYZE_FROM = 2_000;

    /** The wait before a module is sent again doubles up to so many times. */
    private static final int MAX_DOUBLINGS = 5;

    /**
     * A module that waits to be sent.
     *
     * @param room what it takes in a parcel
     * @param sentBefore whether an earlier sending got lost, perhaps with a worker that the module killed
     */
    record Waiting(long module, Hash source, long weight, long room, boolean sentBefore) {}

    private final JdbcTemplate jdbc;

    Outbox(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Adds a new batch's pending modules. Of the large ones the largest go first, lest they be the batch's long tail.
     */
    public void add(long batch) {
        int added = jdbc.update("""
                INSERT INTO outbox (module_id, batch_id, source, weight, large, rank)
                SELECT id, batch_id, source, weight, weight >= ?, CASE WHEN weight >= ? THEN -weight ELSE id END
                FROM module WHERE batch_id = ? AND state = 'pending'""", Parcel.MAX_WEIGHT, Parcel.MAX_WEIGHT, batch);
        if (added >= ANALYZE_FROM) {
            jdbc.execute("ANALYZE (SKIP_LOCKED) outbox");
        }
    }

    public void drop(long batch) {
        jdbc.update("DELETE FROM outbox WHERE batch_id = ?", batch);
    }

    /** The room that a batch's small or large modules take on the bus. */
    long roomOnBus(Batch batch, boolean large) {
        return Objects.requireNonNull(
                jdbc.queryForObject("""
                SELECT coalesce(sum(greatest(?, least(weight, ?))), 0) FROM outbox
                WHERE batch_id = ? AND large = ? AND sent_at IS NOT NULL""", Long.class, minRoom(batch), Parcel.MAX_WEIGHT, batch.id(), large));
    }

    private static long minRoom(Batch batch) {
        return Parcel.MAX_WEIGHT / Parcel.maxTasks(batch.options());
    }

    List<Waiting> next(Batch batch, boolean large, long limit) {
        return jdbc.query(
                """
                SELECT module_id, source, weight, sends FROM outbox
                WHERE batch_id = ? AND large = ? AND sent_at IS NULL ORDER BY rank LIMIT ?""",
                (row, number) -> new Waiting(
                        row.getLong("module_id"),
                        Hash.fromBytes(row.getBytes("source")),
                        row.getLong("weight"),
                        Math.max(minRoom(batch), Math.min(row.getLong("weight"), Parcel.MAX_WEIGHT)),
                        row.getInt("sends") > 0),
                batch.id(),
                large,
                limit);
    }

    void markSent(long[] modules) {
        jdbc.update(
                "UPDATE outbox SET sent_at = now(), sends = sends + 1 WHERE module_id = ANY (?)",
                update -> update.setObject(1, modules));
    }

    /** Deletes the rows, and returns the modules that had one: those whose end the caller is to record. */
    Set<Long> claim(long[] modules) {
        return new HashSet<>(jdbc.query(
                "DELETE FROM outbox WHERE module_id = ANY (?) RETURNING module_id",
                delete -> delete.setObject(1, modules),
                (row, number) -> row.getLong(1)));
    }

    /** Lets modules be sent again that have been on the bus for too long, and returns how many. */
    int recallOverdue(Duration patience) {
        return jdbc.update("""
                UPDATE outbox SET sent_at = NULL WHERE module_id IN (
                    SELECT module_id FROM outbox
                    WHERE sent_at < now() - make_interval(secs => ? * power(2, least(sends - 1, ?)))
                    FOR UPDATE SKIP LOCKED)""", patience.toSeconds(), MAX_DOUBLINGS);
    }

    /** Lets all modules that are on the bus be sent again, and returns how many. */
    int recallAll() {
        return jdbc.update("UPDATE outbox SET sent_at = NULL WHERE sent_at IS NOT NULL");
    }

    long size() {
        return Objects.requireNonNull(jdbc.queryForObject(
                "SELECT coalesce(sum(total - succeeded - failed), 0) FROM batch WHERE state = 'running'", Long.class));
    }
}
