package dev.irmill.results.flow;

import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Plans;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.batch.Endings;
import dev.irmill.results.retention.ResultsLock;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes modules' progress. Its callers are inside a transaction, and have {@link #open}ed the batch. */
@Component
class Ledger {
    private static final String LINK = """
            UPDATE module SET frontend_result = coalesce(?, frontend_result), midend_result = coalesce(?, midend_result)
            WHERE id = ?""";
    private static final String END = """
            UPDATE module
            SET frontend_result = coalesce(?, frontend_result), midend_result = coalesce(?, midend_result),
                backend_result = ?, target = ?, state = ?, cached = ?, finished_at = now(),
                error_kind = ?, error_message = ?, error_line = ?, error_column = ?, error_source_line = ?,
                error_trace = ?
            WHERE id = ?""";

    private final JdbcTemplate jdbc;
    private final Batches batches;
    private final Endings endings;
    private final MeterRegistry meters;

    Ledger(JdbcTemplate jdbc, Batches batches, Endings endings, MeterRegistry meters) {
        this.jdbc = jdbc;
        this.batches = batches;
        this.endings = endings;
        this.meters = meters;
    }

    /** Locks the batch, if it is still running, and keeps the janitor from the results that may be linked. */
    Optional<Batch> open(long batch) {
        ResultsLock.share(jdbc);
        Plans.useIndexes(jdbc);
        return batches.lock(batch).filter(locked -> locked.state().equals(Batch.RUNNING));
    }

    /** Gives pending modules the results that they found in the cache. */
    void link(List<Progress> modules) {
        jdbc.batchUpdate(LINK, modules, Math.max(1, modules.size()), (update, progress) -> {
            update.setObject(1, progress.frontend(), Types.BIGINT);
            update.setObject(2, progress.midend(), Types.BIGINT);
            update.setLong(3, progress.module());
        });
    }

    /** Records the ends of modules that the caller has claimed from the outbox. */
    void end(long batch, List<Progress> modules) {
        if (modules.isEmpty()) {
            return;
        }
        jdbc.batchUpdate(END, modules, modules.size(), Ledger::bindEnd);
        int failed = (int)
                modules.stream().filter(module -> module.failure() != null).count();
        int cached = (int) modules.stream().filter(Progress::cached).count();
        int succeeded = modules.size() - failed;
        boolean done = batches.count(batch, succeeded, failed, cached);
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                countEnded("compiled", succeeded - cached);
                countEnded("cached", cached);
                countEnded("failed", failed);
                if (done) {
                    endings.announce();
                }
            }
        });
    }

    private void countEnded(String outcome, int modules) {
        meters.counter("irmill.modules.ended", "outcome", outcome).increment(modules);
    }

    private static void bindEnd(PreparedStatement update, Progress progress) throws SQLException {
        Failure failure = progress.failure();
        int column = 1;
        update.setObject(column++, progress.frontend(), Types.BIGINT);
        update.setObject(column++, progress.midend(), Types.BIGINT);
        update.setObject(column++, progress.backend(), Types.BIGINT);
        update.setString(
                column++, progress.target() == null ? null : progress.target().label());
        update.setString(column++, failure == null ? "succeeded" : "failed");
        update.setBoolean(column++, progress.cached());
        update.setString(column++, failure == null ? null : failure.kind());
        update.setString(column++, failure == null ? null : failure.message());
        update.setObject(column++, failure == null ? null : failure.line(), Types.INTEGER);
        update.setObject(column++, failure == null ? null : failure.column(), Types.INTEGER);
        update.setString(column++, failure == null ? null : failure.sourceLine());
        update.setString(column++, failure == null ? null : failure.trace());
        update.setLong(column, progress.module());
    }
}
