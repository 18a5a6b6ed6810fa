package dev.irmill.pipeline.worker;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One member of a lane's share group. It starts the work for a record on another thread and renews the record's lock
 * until that ends, so the lock runs out only if the process dies or freezes.
 *
 * <p>A renewed record comes back from the next poll. If its lock is lost it does not, and another worker gets it; the
 * work here still runs to its end, which does no harm.
 */
final class LaneConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(LaneConsumer.class);

    private static final Duration POLL = Duration.ofSeconds(1);

    /** The shortest lock that a broker allows by default; a consumer learns the real one with its first record. */
    private static final int ASSUMED_LOCK_MILLIS = 15_000;

    private static final int RENEWALS_PER_LOCK = 3;

    private record Position(int partition, long offset) {}

    private final ShareConsumer<byte[], byte[]> consumer;
    private final Function<ConsumerRecord<byte[], byte[]>, Future<?>> start;
    private final Map<Position, Future<?>> held = new HashMap<>();

    LaneConsumer(ShareConsumer<byte[], byte[]> consumer, Function<ConsumerRecord<byte[], byte[]>, Future<?>> start) {
        this.consumer = consumer;
        this.start = start;
    }

    /** Whether some work that this consumer started has not ended. */
    boolean isBusy() {
        return held.values().stream().anyMatch(work -> !work.isDone());
    }

    /** Whether it may still have a record to acknowledge. */
    boolean holdsRecords() {
        return !held.isEmpty();
    }

    /** Returns early if the consumer is woken. An acknowledgement that is under way still goes out. */
    void pollOnce() throws InterruptedException {
        try {
            poll();
        } catch (WakeupException woken) {
            // The caller looks at whether to go on.
        }
    }

    private void poll() throws InterruptedException {
        boolean wasBusy = isBusy();
        var records = consumer.poll(POLL);
        if (records.isEmpty() && !wasBusy) {
            held.clear();
        }
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Position position = new Position(record.partition(), record.offset());
            AcknowledgeType answer = await(held.computeIfAbsent(position, unused -> start.apply(record)));
            if (answer != AcknowledgeType.RENEW) {
                held.remove(position);
            }
            consumer.acknowledge(record, answer);
        }
        if (!records.isEmpty()) {
            commit();
        }
    }

    /** Left to the next poll, an acknowledgement can queue behind a fetch that waits for records, and come too late. */
    private void commit() {
        consumer.commitSync()
                .forEach((partition, fault) -> fault.ifPresent(
                        cause -> LOG.info("Lost a lock in {}: {}", partition.topic(), cause.toString())));
    }

    private AcknowledgeType await(Future<?> work) throws InterruptedException {
        int lockMillis = consumer.acquisitionLockTimeoutMs().orElse(ASSUMED_LOCK_MILLIS);
        try {
            work.get(lockMillis / RENEWALS_PER_LOCK, TimeUnit.MILLISECONDS);
            return AcknowledgeType.ACCEPT;
        } catch (TimeoutException stillRunning) {
            return AcknowledgeType.RENEW;
        } catch (ExecutionException e) {
            LOG.error("Giving a parcel back", e.getCause());
            Thread.sleep(POLL.toMillis());
            return AcknowledgeType.RELEASE;
        }
    }
}
