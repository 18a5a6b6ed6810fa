package dev.irmill.it.cluster;

import dev.irmill.cli.embedded.Broker;
import dev.irmill.cli.embedded.LogFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * The embedded broker as a process that can be killed. Its arguments are a folder, two ports, and settings as
 * NAME=VALUE.
 */
public final class BrokerProcess {
    /** The file beside the folder that holds the id of the cluster. */
    static final String CLUSTER_ID = "kafka.id";

    private BrokerProcess() {}

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        LogFile.open(Path.of(folder + ".log"));
        Map<String, String> settings = new HashMap<>();
        for (String setting : List.of(args).subList(3, args.length)) {
            String[] parts = setting.split("=", 2);
            settings.put(parts[0], parts[1]);
        }
        new Formatter()
                .setIgnoreFormatted(true)
                .setClusterId(Files.readString(folder.resolveSibling(CLUSTER_ID)))
                .setNodeId(Integer.parseInt(settings.get("node.id")))
                .setControllerListenerName("CONTROLLER")
                .addDirectory(folder.toString())
                .setMetadataLogDirectory(folder.toString())
                .run();
        Broker.start(folder, Integer.parseInt(args[1]), Integer.parseInt(args[2]), settings);
        new CountDownLatch(1).await();
    }
}
