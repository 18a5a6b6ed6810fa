package dev.irmill.results.batch;

import dev.irmill.pipeline.api.Batch;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Lets a request wait for a batch to end, which spares clients from polling quickly. */
@Component
public class Endings {
    /** The batch may end in another replica, which cannot wake this one. */
    private static final long RECHECK_NANOS = Duration.ofSeconds(1).toNanos();

    private final Batches batches;
    private long announcements;
    private boolean closing;

    Endings(Batches batches) {
        this.batches = batches;
    }

    /** Says, after the commit, that some batch has ended. */
    public synchronized void announce() {
        announcements++;
        notifyAll();
    }

    /** The batch as it is when it ends, or when the time is up. */
    public Batch await(long id, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            long seen = announcements();
            Batch batch = batches.get(id);
            long left = deadline - System.nanoTime();
            if (!batch.state().equals(Batch.RUNNING) || left <= 0 || !awaitNews(seen, Math.min(left, RECHECK_NANOS))) {
                return batch;
            }
        }
    }

    private synchronized long announcements() {
        return announcements;
    }

    /** Returns false if the service is stopping. */
    private synchronized boolean awaitNews(long seen, long nanos) throws InterruptedException {
        if (announcements == seen && !closing) {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        }
        return !closing;
    }

    @EventListener(ContextClosedEvent.class)
    public synchronized void release() {
        closing = true;
        notifyAll();
    }
}
