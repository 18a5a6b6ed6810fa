package dev.irmill.results.batch;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.results.Problems;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** The {@code batch} table. */
@Repository
public class Batches {
    private static final int MAX_WARNINGS = 20;

    private final JdbcTemplate jdbc;

    Batches(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** A row of {@code SELECT * FROM batch}, without warnings. */
    public static Batch read(ResultSet row, int number) throws SQLException {
        int total = row.getInt("total");
        int succeeded = row.getInt("succeeded");
        int failed = row.getInt("failed");
        int cancelled = row.getInt("cancelled");
        int pending = total - succeeded - failed - cancelled;
        Timestamp finished = row.getTimestamp("finished_at");
        return new Batch(
                row.getLong("id"),
                row.getString("label"),
                row.getString("state"),
                new Batch.Counts(total, pending, succeeded, failed, cancelled, row.getInt("cached")),
                JsonMapper.shared().readValue(row.getString("options"), CompileOptions.class),
                row.getTimestamp("created_at").toInstant(),
                finished == null ? null : finished.toInstant(),
                row.getInt("skipped"),
                List.of((String[]) row.getArray("skipped_names").getArray()),
                row.getObject("retry_of", Long.class),
                List.of(),
                List.of());
    }

    /** The batch, or a 404. */
    public Batch get(long id) {
        return first("SELECT * FROM batch WHERE id = ?", id).orElseThrow(() -> Problems.notFound("batch " + id));
    }

    /** Those of the batches that exist, by id. */
    public Map<Long, Batch> get(Set<Long> ids) {
        Object wanted = ids.stream().mapToLong(Long::longValue).toArray();
        return jdbc.query("SELECT * FROM batch WHERE id = ANY (?)", Batches::read, wanted).stream()
                .collect(Collectors.toMap(Batch::id, batch -> batch));
    }

    /** Answers 404 unless all of them exist. */
    public void requireAll(Set<Long> ids) {
        Map<Long, Batch> found = get(ids);
        for (long id : ids) {
            if (!found.containsKey(id)) {
                throw Problems.notFound("batch " + id);
            }
        }
    }

    /** Locks the batch until the transaction ends. Whoever changes its modules or its outbox rows does this first. */
    public Optional<Batch> lock(long id) {
        return first("SELECT * FROM batch WHERE id = ? FOR NO KEY UPDATE", id);
    }

    public Optional<Batch> withKey(String idempotencyKey) {
        return first("SELECT * FROM batch WHERE idempotency_key = ?", idempotencyKey);
    }

    private Optional<Batch> first(String query, Object argument) {
        return jdbc.query(query, Batches::read, argument).stream().findFirst();
    }

    public List<Long> running() {
        return jdbc.query("SELECT id FROM batch WHERE state = 'running' ORDER BY id", (row, number) -> row.getLong(1));
    }

    /** Adds a batch and returns its id; nothing, if one has the same idempotency key. */
    public Optional<Long> add(Submission submission, int total, int skipped, @Nullable Long retryOf) {

        return jdbc
                .query(
                        """
                        INSERT INTO batch (label, idempotency_key, retry_of, total, skipped, options)
                        VALUES (?, ?, ?, ?, ?, ?::jsonb)
                        ON CONFLICT (idempotency_key) DO NOTHING RETURNING id""",
                        (row, number) -> row.getLong(1),
                        submission.label(),
                        submission.idempotencyKey(),
                        retryOf,
                        total,
                        skipped,
                        JsonMapper.shared().writeValueAsString(submission.options()))
                .stream()
                .findFirst();
    }

    /** Notes the names of some files that were not modules. */
    public void nameSkipped(long id, List<String> names) {
        jdbc.update("UPDATE batch SET skipped_names = ? WHERE id = ?", names.toArray(String[]::new), id);
    }

    /** Counts modules that have ended, and returns whether they were the batch's last. */
    public boolean count(long id, int succeeded, int failed, int cached) {
        Boolean done = jdbc.queryForObject("""
                UPDATE batch
                SET succeeded = succeeded + more.good, failed = failed + more.bad, cached = cached + ?,
                    state = CASE WHEN succeeded + failed + more.good + more.bad = total THEN 'done' ELSE state END,
                    finished_at = CASE WHEN succeeded + failed + more.good + more.bad = total THEN clock_timestamp() END
                FROM (VALUES (?::integer, ?::integer)) AS more (good, bad)
                WHERE id = ? RETURNING state = 'done'""", Boolean.class, cached, succeeded, failed, id);
        return Boolean.TRUE.equals(done);
    }

    /** Ends a locked, running batch and all its pending modules. */
    public void cancel(long id) {
        int pending = jdbc.update(
                "UPDATE module SET state = 'cancelled', finished_at = now() WHERE batch_id = ? AND state = 'pending'",
                id);
        jdbc.update(
                "UPDATE batch SET state = 'cancelled', cancelled = ?, finished_at = now() WHERE id = ?", pending, id);
    }

    /** The batch with what its stages warned of, and with its retries. */
    public Batch inFull(Batch batch) {
        List<Batch.Warning> warnings = jdbc.query(
                """
                SELECT message, count(DISTINCT module.id) AS modules
                FROM module,
                     LATERAL (SELECT warnings FROM stage_result
                              WHERE id IN (frontend_result, midend_result, backend_result) OFFSET 0) AS result,
                     unnest(result.warnings) AS message
                WHERE batch_id = ?
                GROUP BY message ORDER BY modules DESC, message LIMIT ?""",
                (row, number) -> new Batch.Warning(row.getString("message"), row.getInt("modules")),
                batch.id(),
                MAX_WARNINGS);
        return new Batch(
                batch.id(),
                batch.label(),
                batch.state(),
                batch.counts(),
                batch.options(),
                batch.createdAt(),
                batch.finishedAt(),
                batch.skipped(),
                batch.skippedNames(),
                batch.retryOf(),
                warnings,
                jdbc.query(
                        "SELECT id FROM batch WHERE retry_of = ? ORDER BY id",
                        (row, number) -> row.getLong(1),
                        batch.id()));
    }
}
