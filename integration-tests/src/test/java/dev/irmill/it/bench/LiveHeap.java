package dev.irmill.it.bench;

import dev.irmill.it.support.Api;
import dev.irmill.testing.Command;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a server's heap holds after full collections, from when it is idle until some work is done. */
final class LiveHeap {
    private static final int FIRST_SECONDS = 5;
    private static final int MAX_SECONDS_BETWEEN = 30;

    private final Process server;
    private final Api api;
    private final long idle;
    private final List<Long> samples = new ArrayList<>();

    LiveHeap(Process server, Api api) {
        this.server = server;
        this.api = api;
        this.idle = collect();
    }

    /** Takes samples until the client has exited, often at first, since the upload is the shortest part. */
    void sampleUntilExit(Process client) throws InterruptedException {
        int seconds = FIRST_SECONDS;
        while (!client.waitFor(seconds, TimeUnit.SECONDS)) {
            samples.add(collect());
            seconds = Math.min(2 * seconds, MAX_SECONDS_BETWEEN);
        }
    }

    /** In megabytes, as are all figures. */
    private long collect() {
        Command.run(Path.of(System.getProperty("java.home"), "bin", "jcmd"), server.pid(), "GC.run")
                .succeeded();
        return (long) api.metric("jvm_gc_live_data_size_bytes") >> 20;
    }

    long growth() {
        return samples.isEmpty() ? 0 : Collections.max(samples) - idle;
    }

    @Override
    public String toString() {
        return idle + " when idle, then " + samples;
    }
}
