package dev.irmill.it.cluster;

import dev.irmill.cli.embedded.Broker;
import dev.irmill.cli.embedded.LogFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * The embedded broker as a process that can be killed. Its arguments are a folder, two ports, and settings as
 * NAME=VALUE.
 */
public final class BrokerProcess {
    /** The shortest that a broker allows by default. */
    static final Duration LOCK = Duration.ofSeconds(15);

    private BrokerProcess() {}

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        LogFile.open(folder.resolveSibling("kafka.log"));
        Map<String, String> settings = new HashMap<>(Map.of(
                "group.share.record.lock.duration.ms", Long.toString(LOCK.toMillis()),
                "group.share.heartbeat.interval.ms", "2000",
                // A broker that was killed is let back in only when its last session has run out.
                "broker.session.timeout.ms", "6000"));
        for (String setting : List.of(args).subList(3, args.length)) {
            String[] parts = setting.split("=", 2);
            settings.put(parts[0], parts[1]);
        }
        Broker.start(folder, Integer.parseInt(args[1]), Integer.parseInt(args[2]), settings);
        new CountDownLatch(1).await();
    }
}
