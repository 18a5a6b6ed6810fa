package dev.irmill.it.cluster;

import dev.irmill.cli.embedded.Broker;
import dev.irmill.cli.embedded.LogFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** The embedded broker as a process that can be killed. Its arguments are a folder and two ports. */
public final class BrokerProcess {
    /** The shortest that a broker allows by default. */
    static final Duration LOCK = Duration.ofSeconds(15);

    private BrokerProcess() {}

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        LogFile.open(folder.resolveSibling("kafka.log"));
        Map<String, String> settings = Map.of(
                "group.share.record.lock.duration.ms", Long.toString(LOCK.toMillis()),
                "group.share.heartbeat.interval.ms", "2000",
                // A broker that was killed is let back in only when its last session has run out.
                "broker.session.timeout.ms", "6000");
        Broker.start(folder, Integer.parseInt(args[1]), Integer.parseInt(args[2]), settings);
        new CountDownLatch(1).await();
    }
}
