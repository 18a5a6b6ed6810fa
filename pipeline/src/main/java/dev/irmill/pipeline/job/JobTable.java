package dev.irmill.pipeline.job;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.Failure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** The {@code job} table. Its times are all by the database's clock. */
public final class JobTable {
    /** A job that kills its worker is not offered to every other in turn. */
    static final int MAX_RUNS = 3;

    private static final String END_OF_LEASE = "now() + interval '10 seconds'";

    /**
     * Where a job stands.
     *
     * @param held whether a worker is at it
     * @param runs how often one has taken it
     */
    record State(
            boolean held,
            int runs,
            byte @Nullable [] answer,
            @Nullable CompileException failure) {}

    /** One worker's right to a job. It passes to another if it is not renewed. */
    public record Run(UUID job, int number) {}

    private final JdbcTemplate jdbc;

    public JobTable(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Also clears away the jobs of stores that died. */
    void add(UUID job) {
        jdbc.update("DELETE FROM job WHERE wanted_until < now() - interval '10 minutes'");
        jdbc.update("INSERT INTO job (id, wanted_until) VALUES (?, " + END_OF_LEASE + ")", job);
    }

    /** Says that the job is still wanted. It is gone only if the database has crashed. */
    Optional<State> want(UUID job) {
        String update = "UPDATE job SET wanted_until = " + END_OF_LEASE + " WHERE id = ? ";
        String state = "RETURNING held_until > now() AS held, runs, answer, error_kind, error_message";
        return jdbc.query(update + state, JobTable::read, job).stream().findFirst();
    }

    private static State read(ResultSet row, int number) throws SQLException {
        String kind = row.getString("error_kind");
        CompileException failure = kind == null
                ? null
                : new CompileException(FailureKind.ofLabel(kind), row.getString("error_message"), null, null);
        return new State(row.getBoolean("held"), row.getInt("runs"), row.getBytes("answer"), failure);
    }

    void remove(UUID job) {
        jdbc.update("DELETE FROM job WHERE id = ?", job);
    }

    /** Takes the job, if it is wanted and no other worker has it. */
    public Optional<Run> take(UUID job) {
        String update = "UPDATE job SET runs = runs + 1, held_until = " + END_OF_LEASE
                + " WHERE id = ? AND wanted_until > now() AND held_until <= now() AND runs < ? RETURNING runs";
        return jdbc.query(update, (row, number) -> new Run(job, row.getInt("runs")), job, MAX_RUNS).stream()
                .findFirst();
    }

    /** Renews the right, and returns whether there is still a point in the work. */
    public boolean hold(Run run) {
        String update =
                "UPDATE job SET held_until = " + END_OF_LEASE + " WHERE id = ? AND runs = ? AND wanted_until > now()";
        return jdbc.update(update, run.job(), run.number()) == 1;
    }

    public void answer(Run run, byte[] answer) {
        jdbc.update(
                "UPDATE job SET held_until = 'infinity', answer = ? WHERE id = ? AND runs = ?",
                answer,
                run.job(),
                run.number());
    }

    public void fail(Run run, Failure failure) {
        jdbc.update(
                "UPDATE job SET held_until = 'infinity', error_kind = ?, error_message = ? WHERE id = ? AND runs = ?",
                failure.kind(),
                failure.message(),
                run.job(),
                run.number());
    }
}
