package dev.irmill.pipeline.service;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/** What {@link Outages} finds wrong in this process, as a part of its health. */
public final class Troubles implements HealthIndicator {
    static final Troubles INSTANCE = new Troubles();

    private record Recent(String cause, long shownUntil) {}

    private final Map<Thread, String> waits = new ConcurrentHashMap<>();
    private volatile @Nullable Recent recent;

    private Troubles() {}

    /** The cause goes into the status, since the details of health are not shown. */
    public static Health down(String cause) {
        return Health.status(new Status(Status.DOWN.getCode(), cause)).build();
    }

    void beginWait(String cause) {
        waits.put(Thread.currentThread(), cause);
    }

    void endWait() {
        waits.remove(Thread.currentThread());
    }

    void noteFor(Duration time, String cause) {
        recent = new Recent(cause, System.nanoTime() + time.toNanos());
    }

    @Override
    public Health health() {
        Recent last = recent;
        if (last != null && System.nanoTime() - last.shownUntil() < 0) {
            return down(last.cause());
        }
        return waits.values().stream()
                .findAny()
                .map(Troubles::down)
                .orElseGet(() -> Health.up().build());
    }
}
