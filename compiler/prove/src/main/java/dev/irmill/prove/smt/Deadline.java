package dev.irmill.prove.smt;

import java.lang.management.ManagementFactory;
import java.time.Duration;

/** The moment at which a search gives up, by the processor time of its thread, so that a busy machine proves as much. */
public record Deadline(long nanos) {
    public static Deadline after(Duration time) {
        return new Deadline(now() + time.toNanos());
    }

    static long now() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    long millisLeft() {
        return Duration.ofNanos(nanos - now()).toMillis();
    }

    public boolean hasPassed() {
        return millisLeft() <= 0;
    }

    /** This deadline, or an earlier one that is so far away. */
    Deadline atMost(Duration time) {
        return millisLeft() <= time.toMillis() ? this : after(time);
    }
}
