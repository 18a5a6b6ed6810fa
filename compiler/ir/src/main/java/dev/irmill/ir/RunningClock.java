package dev.irmill.ir;

import java.time.Duration;

/**
 * Counts the time for which this process has been running, and not that for which it stood still: stopped by Ctrl-Z or
 * SIGSTOP, or in a paused container. A time limit on this clock fails no module for a wait that was not its doing.
 *
 * <p>A thread reads the clock several times a second, so a long gap between two readings means that no thread ran. CPU
 * time would not serve, since a toolchain's program that hangs spends none.
 */
final class RunningClock implements Runnable {
    private static final Duration BEAT = Duration.ofMillis(250);

    /** A longer gap between two readings counts as this much. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(1);

    static final RunningClock PROCESS = start();

    private long lastReading = System.nanoTime();
    private long elapsed;

    private RunningClock() {}

    private static RunningClock start() {
        RunningClock clock = new RunningClock();
        Thread beat = new Thread(clock, "irmill-clock");
        beat.setDaemon(true);
        beat.start();
        return clock;
    }

    synchronized long nanos() {
        long now = System.nanoTime();
        elapsed += Math.min(now - lastReading, LONGEST_GAP.toNanos());
        lastReading = now;
        return elapsed;
    }

    @Override
    public void run() {
        while (true) {
            try {
                Thread.sleep(BEAT.toMillis());
            } catch (InterruptedException ignored) {
                // Every time limit in the process depends on this thread, so it ends only with the process.
            }
            nanos();
        }
    }
}
