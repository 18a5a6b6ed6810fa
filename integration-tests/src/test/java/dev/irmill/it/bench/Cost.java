package dev.irmill.it.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Seconds of wall time, and of the whole machine's CPU: broker, database, JIT, collector and client all count. */
record Cost(double wall, double cpu) {
    private static final double TICKS_PER_SECOND = 100;

    /** The columns of {@code /proc/stat} for user, nice, system, irq and softirq. */
    private static final int[] BUSY = {1, 2, 3, 6, 7};

    static Cost now() throws IOException {
        String[] ticks = Files.readAllLines(Path.of("/proc/stat")).get(0).split(" +", -1);
        long busy = IntStream.of(BUSY)
                .mapToLong(column -> Long.parseLong(ticks[column]))
                .sum();
        return new Cost(System.nanoTime() / 1e9, busy / TICKS_PER_SECOND);
    }

    Cost untilNow() throws IOException {
        Cost now = now();
        return new Cost(now.wall - wall, now.cpu - cpu);
    }
}
