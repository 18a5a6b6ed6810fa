package dev.irmill.results.flow;

import dev.irmill.pipeline.service.BusMember;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.RoutineBean;
import dev.irmill.results.StoreProperties;
import dev.irmill.results.batch.Batches;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/**
 * Fills a batch's {@link Window} whenever there may be room in it. Being woken is only for speed: every running batch
 * is also looked at now and then, which is how work resumes after a restart and how lost parcels are replaced.
 */
@Component
public class Dispatcher extends RoutineBean implements BusMember, HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration ROUND = Duration.ofSeconds(10);
    private static final Duration SOON = Duration.ofMillis(200);

    private final Window window;
    private final Batches batches;
    private final Outbox outbox;
    private final BusWatch bus;
    private final Duration resendAfter;
    private final BlockingQueue<Long> woken = new LinkedBlockingQueue<>();
    private final Set<Long> postponed = new HashSet<>();
    private long nextRound = System.nanoTime();
    private volatile boolean connected;

    Dispatcher(Window window, Batches batches, Outbox outbox, BusWatch bus, StoreProperties properties) {
        super("dispatcher");
        this.window = window;
        this.batches = batches;
        this.outbox = outbox;
        this.bus = bus;
        this.resendAfter = properties.resendAfter();
    }

    /** Says, after the commit, that a batch is new or that some of its modules have ended. */
    public void wake(long batch) {
        woken.add(batch);
    }

    @Override
    protected void step() throws InterruptedException {
        if (!connected) {
            Outages.run("reach the broker", bus::check);
            connected = true;
        }
        if (System.nanoTime() - nextRound >= 0) {
            Outages.run("look for unfinished batches", this::round);
            nextRound = System.nanoTime() + ROUND.toNanos();
        }
        long patience = postponed.isEmpty() ? nextRound - System.nanoTime() : SOON.toNanos();
        Long first = woken.poll(patience, TimeUnit.NANOSECONDS);
        Set<Long> due = new TreeSet<>(postponed);
        postponed.clear();
        if (first != null) {
            due.add(first);
        }
        woken.drainTo(due);
        due.forEach(this::fill);
    }

    private void round() {
        List<Long> running = batches.running();
        int recalled = running.isEmpty() ? 0 : outbox.recallOverdue(resendAfter);
        if (recalled > 0) {
            LOG.warn("No word of {} modules for {}: sending them again", recalled, resendAfter);
        }
        woken.addAll(running);
    }

    private void fill(long batch) {
        try (MDC.MDCCloseable unused = MDC.putCloseable("batch", Long.toString(batch))) {
            switch (Outages.get("send work", () -> window.fill(batch))) {
                case AGAIN -> wake(batch);
                case SOON -> postponed.add(batch);
                case FULL -> {}
            }
        } catch (Outages.Permanent refusal) {
            // The other batches go on, and the next round comes back to this one.
            LOG.error("Batch {} stands still", batch, refusal);
            refusal.showInHealth();
        }
    }

    @Override
    public Health health() {
        return (connected && isRunning() ? Health.up() : Health.down()).build();
    }
}
