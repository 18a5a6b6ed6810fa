package dev.irmill.results.flow;

import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Plans;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.batch.Endings;
import dev.irmill.results.retention.ResultsLock;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes modules' progress. Its callers are inside a transaction, and have {@link #open}ed the batch. */
@Component
class Ledger {
    private static final Columns<Progress> ROWS = new Columns<Progress>()
            .number("id", Progress::module)
            .optionalNumber("frontend", Progress::frontend)
            .optionalNumber("midend", Progress::midend)
            .optionalNumber("backend", Progress::backend)
            .text(
                    "target",
                    progress ->
                            progress.target() == null ? null : progress.target().label())
            .flag("cached", Progress::cached)
            .text("kind", ofFailure(Failure::kind))
            .text("message", ofFailure(Failure::message))
            .optionalNumber("line", ofFailure(Failure::line))
            .optionalNumber("place", ofFailure(Failure::column))
            .text("source_line", ofFailure(Failure::sourceLine))
            .text("trace", ofFailure(Failure::trace));

    private static final String LINK = """
            UPDATE module
            SET frontend_result = coalesce(frontend, frontend_result), midend_result = coalesce(midend, midend_result)
            FROM %s WHERE module.id = given.id""".formatted(ROWS.table());

    private static final String END = """
            UPDATE module
            SET frontend_result = coalesce(frontend, frontend_result), midend_result = coalesce(midend, midend_result),
                backend_result = backend, target = given.target, cached = given.cached, finished_at = now(),
                state = CASE WHEN kind IS NULL THEN 'succeeded' ELSE 'failed' END,
                error_kind = kind, error_message = message, error_line = line, error_column = place,
                error_source_line = source_line, error_trace = trace
            FROM %s WHERE module.id = given.id""".formatted(ROWS.table());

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
        ROWS.update(jdbc, LINK, modules);
    }

    /** Records the ends of modules that the caller has claimed from the outbox. */
    void end(long batch, List<Progress> modules) {
        if (modules.isEmpty()) {
            return;
        }
        ROWS.update(jdbc, END, modules);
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

    private static <V> Function<Progress, @Nullable V> ofFailure(Function<Failure, @Nullable V> part) {
        return progress -> progress.failure() == null ? null : part.apply(progress.failure());
    }
}
