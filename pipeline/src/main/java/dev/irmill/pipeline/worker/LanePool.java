package dev.irmill.pipeline.worker;

import dev.irmill.pipeline.bus.KafkaClients;
import dev.irmill.pipeline.bus.Lane;
import dev.irmill.pipeline.stage.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A process's consumers of one lane. Each holds one parcel, so there must be one for each core that the lane is to keep
 * busy. The pool starts with one and grows when all are taken, which keeps start-up and unused lanes cheap.
 */
final class LanePool {
    private static final Logger LOG = LoggerFactory.getLogger(LanePool.class);
    private static final long PAUSE_AFTER_FAULT_MILLIS = 1_000;
    private static final int REMEMBERED = 1_000;

    /** The time tells records apart if a topic is made anew and its offsets start again. */
    private record RecordId(int partition, long offset, long timestamp) {}

    private final Map<RecordId, Future<?>> recent = new LinkedHashMap<>();
    private final Stage stage;
    private final Lane lane;
    private final int limit;
    private final String clientIdPrefix;
    private final KafkaClients clients;
    private final ParcelRunner parcels;
    private final ExecutorService runners;
    private final List<Thread> members = new CopyOnWriteArrayList<>();
    private final Set<ShareConsumer<?, ?>> consumers = ConcurrentHashMap.newKeySet();
    private final AtomicInteger busy = new AtomicInteger();
    private volatile boolean draining;

    LanePool(Stage stage, Lane lane, int limit, String clientIdPrefix, KafkaClients clients, ParcelRunner parcels) {
        this.stage = stage;
        this.lane = lane;
        this.limit = limit;
        this.clientIdPrefix = clientIdPrefix;
        this.clients = clients;
        this.parcels = parcels;
        this.runners = Executors.newCachedThreadPool(work -> daemon(work, lane.topic() + "-runner"));
    }

    Lane lane() {
        return lane;
    }

    /** Adds a consumer if none is free and there is room for one. */
    synchronized void grow() {
        if (!draining && busy.get() >= members.size() && members.size() < limit) {
            String name = lane.topic() + "-" + members.size();
            Thread member = daemon(() -> stayJoined(clientIdPrefix + name), name);
            members.add(member);
            member.start();
        }
    }

    /** Takes no more parcels. Consumers that wait for one are woken, so that they leave at once. */
    synchronized void drain() {
        draining = true;
        consumers.forEach(ShareConsumer::wakeup);
    }

    /** Waits until no consumer holds a parcel, or until a time by {@link System#nanoTime}. */
    synchronized void awaitDrained(long deadline) throws InterruptedException {
        while (!consumers.isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    /** Waits likewise for the consumers to have left their group. */
    void awaitLeft(long deadline) throws InterruptedException {
        for (Thread member : members) {
            TimeUnit.NANOSECONDS.timedJoin(member, deadline - System.nanoTime());
        }
    }

    /** Drops the parcels that are still held; the broker gives them to others. */
    synchronized void abort() {
        if (!consumers.isEmpty()) {
            members.forEach(Thread::interrupt);
        }
        runners.shutdownNow();
    }

    private void stayJoined(String clientId) {
        try {
            while (!draining) {
                try {
                    consume(clientId);
                } catch (InterruptException aborted) {
                    return;
                } catch (RuntimeException | Error e) {
                    LOG.warn("Joining {} again after {}", lane.topic(), e.toString());
                    Thread.sleep(PAUSE_AFTER_FAULT_MILLIS);
                }
            }
        } catch (InterruptedException aborted) {
            Thread.currentThread().interrupt();
        }
    }

    private void consume(String clientId) throws InterruptedException {
        ShareConsumer<byte[], byte[]> consumer = clients.join(lane, clientId);
        consumers.add(consumer);
        try {
            LaneConsumer member = new LaneConsumer(consumer, this::start);
            while (!draining || member.holdsRecords()) {
                member.pollOnce();
            }
        } finally {
            retire(consumer);
            // Closing sends the last acknowledgement and gives back what is unfinished; an interrupt would skip both.
            boolean interrupted = Thread.interrupted();
            consumer.close(KafkaClients.CLOSE_TIMEOUT);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private synchronized void retire(ShareConsumer<?, ?> consumer) {
        consumers.remove(consumer);
        notifyAll();
    }

    /**
     * A record whose lock or acknowledgement was lost often comes back to this process. Running it again would add to
     * the very overload that lost it, so it joins the work that it has started before.
     */
    private synchronized Future<?> start(ConsumerRecord<byte[], byte[]> record) {
        RecordId id = new RecordId(record.partition(), record.offset(), record.timestamp());
        Future<?> work = recent.get(id);
        if (work == null) {
            work = launch(record, id);
            recent.put(id, work);
            if (recent.size() > REMEMBERED) {
                recent.remove(recent.keySet().iterator().next());
            }
        }
        return work;
    }

    private synchronized void forget(RecordId id) {
        recent.remove(id);
    }

    private Future<?> launch(ConsumerRecord<byte[], byte[]> record, RecordId id) {
        busy.incrementAndGet();
        grow();
        return runners.submit(() -> {
            try {
                parcels.run(stage, lane, record);
                return true;
            } catch (RuntimeException | Error e) {
                forget(id);
                throw e;
            } finally {
                busy.decrementAndGet();
            }
        });
    }

    private static Thread daemon(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
