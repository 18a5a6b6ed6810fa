package dev.irmill.pipeline.service;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/**
 * Waits out the broker and the database, so that their outage delays work and fails none.
 *
 * <p>Whatever time or an operator can mend counts as an outage: a server that is away, a full disk, a missing right. It
 * shows in health, with its cause, while it lasts. A refusal of the data itself would be the same at every try, and is
 * thrown as {@link Permanent}.
 */
public final class Outages {
    private static final Logger LOG = LoggerFactory.getLogger(Outages.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;

    /** A hiccup is no news, and a long outage is worth a line now and then. */
    private static final int FIRST_REPORTED_TRY = 4;

    private static final int TRIES_BETWEEN_LOGS = 30;

    /**
     * PostgreSQL's classes of error for an unsupported feature, a row count, bad data, a constraint, a limit of its
     * own, and an exception in a trigger.
     */
    private static final Set<String> PERMANENT_SQL_CLASSES = Set.of("0A", "21", "22", "23", "54", "P0");

    /** Longer than any routine takes to come back to the step that failed. */
    private static final Duration SHOWN_AFTER_FAILURE = Duration.ofSeconds(15);

    /** A step that will never succeed with this data. Whoever catches it fails the modules that it was for. */
    public static final class Permanent extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Permanent(String step, RuntimeException cause) {
            super(describe(step, cause), cause);
        }

        /** For a step that has no module to fail, and is tried again later. */
        public void showInHealth() {
            Troubles.INSTANCE.noteFor(SHOWN_AFTER_FAILURE, String.valueOf(getMessage()));
        }
    }

    private Outages() {}

    /**
     * Tries an idempotent step until it succeeds.
     *
     * @throws Permanent if it never will
     * @throws CancellationException if the thread is interrupted
     */
    public static <T> T get(String step, Supplier<T> attempt) {
        long pause = FIRST_PAUSE_MILLIS;
        try {
            for (int tries = 1; ; tries++) {
                try {
                    return attempt.get();
                } catch (DataAccessException | TransactionException | KafkaException e) {
                    if (isPermanent(e)) {
                        throw new Permanent(step, e);
                    }
                    report(step, e, tries);
                }
                pause(pause);
                pause = Math.min(LONGEST_PAUSE_MILLIS, 2 * pause);
            }
        } finally {
            if (pause > FIRST_PAUSE_MILLIS) {
                Troubles.INSTANCE.endWait();
            }
        }
    }

    public static void run(String step, Runnable attempt) {
        get(step, () -> {
            attempt.run();
            return true;
        });
    }

    public static boolean isPermanent(RuntimeException fault) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(fault);
        if (cause instanceof SQLException sql) {
            String state = sql.getSQLState();
            return state != null && PERMANENT_SQL_CLASSES.stream().anyMatch(state::startsWith);
        }
        return cause instanceof RecordTooLargeException
                || cause instanceof RecordBatchTooLargeException
                || cause instanceof InvalidRecordException;
    }

    private static void report(String step, RuntimeException fault, int tries) {
        if (tries >= FIRST_REPORTED_TRY) {
            Troubles.INSTANCE.beginWait(describe(step, fault));
        }
        if (tries % TRIES_BETWEEN_LOGS == FIRST_REPORTED_TRY) {
            LOG.warn(
                    "Waiting to {}: {}",
                    step,
                    NestedExceptionUtils.getMostSpecificCause(fault).toString());
        }
    }

    /** Anyone may ask for health, and the later lines of PostgreSQL's messages quote the data. */
    private static String describe(String step, RuntimeException fault) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(fault);
        String message = cause.getMessage() == null ? cause.toString() : cause.getMessage();
        return "cannot " + step + ": " + message.lines().findFirst().orElse("");
    }

    /** Sleeps, or throws a {@link CancellationException} if the thread is interrupted. */
    public static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the service is stopping");
        }
    }
}
