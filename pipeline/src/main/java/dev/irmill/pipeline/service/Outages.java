package dev.irmill.pipeline.service;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/** Waits out the broker and the database, so that their outage delays work and fails none. */
public final class Outages {
    private static final Logger LOG = LoggerFactory.getLogger(Outages.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;

    /** A hiccup is no news, and a long outage is worth a line now and then. */
    private static final int FIRST_LOGGED_TRY = 4;

    private static final int TRIES_BETWEEN_LOGS = 30;

    private Outages() {}

    /**
     * Tries an idempotent step until it succeeds.
     *
     * @throws CancellationException if the thread is interrupted
     */
    public static <T> T get(String step, Supplier<T> attempt) {
        long pause = FIRST_PAUSE_MILLIS;
        for (int tries = 1; ; tries++) {
            try {
                return attempt.get();
            } catch (DataAccessException | TransactionException | KafkaException e) {
                if (tries % TRIES_BETWEEN_LOGS == FIRST_LOGGED_TRY) {
                    LOG.warn(
                            "Waiting to {}: {}",
                            step,
                            NestedExceptionUtils.getMostSpecificCause(e).toString());
                }
            }
            pause(pause);
            pause = Math.min(LONGEST_PAUSE_MILLIS, 2 * pause);
        }
    }

    public static void run(String step, Runnable attempt) {
        get(step, () -> {
            attempt.run();
            return true;
        });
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
