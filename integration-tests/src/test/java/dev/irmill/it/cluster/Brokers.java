package dev.irmill.it.cluster;

import dev.irmill.cli.embedded.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.kafka.common.Uuid;
import org.springframework.util.FileSystemUtils;

/** A Kafka cluster on loopback. Each of its processes is a broker and a controller. */
public final class Brokers implements AutoCloseable {
    /** The shortest that a broker allows by default. */
    static final Duration LOCK = Duration.ofSeconds(15);

    private final Path folder;
    private final List<Node> nodes = new ArrayList<>();
    private final StringJoiner addresses = new StringJoiner(",");

    /** Returns before they are ready. Kafka's own topics are on all of them, and others on one unless they ask. */
    public Brokers(Path folder, int count, Map<String, String> overrides) throws IOException {
        this.folder = Files.createDirectories(folder.toAbsolutePath());
        chooseId();
        int[] ports = Ports.free(2 * count);
        StringJoiner voters = new StringJoiner(",");
        for (int i = 0; i < count; i++) {
            addresses.add(Ports.LOOPBACK + ":" + ports[i]);
            voters.add((i + 1) + "@" + Ports.LOOPBACK + ":" + ports[count + i]);
        }
        Map<String, String> settings = settings(count);
        settings.put("controller.quorum.voters", voters.toString());
        settings.putAll(overrides);
        for (int i = 0; i < count; i++) {
            settings.put("node.id", Integer.toString(i + 1));
            nodes.add(start("kafka-" + (i + 1), ports[i], ports[count + i], settings));
        }
    }

    private static Map<String, String> settings(int count) {
        Map<String, String> settings = new HashMap<>();
        settings.put("offsets.topic.replication.factor", Integer.toString(count));
        settings.put("share.coordinator.state.topic.replication.factor", Integer.toString(count));
        settings.put("share.coordinator.state.topic.min.isr", Integer.toString(count / 2 + 1));
        settings.put("group.share.record.lock.duration.ms", Long.toString(LOCK.toMillis()));
        settings.put("group.share.heartbeat.interval.ms", "2000");
        // A broker that was killed is replaced, or let back in, only when its last session has run out.
        settings.put("broker.session.timeout.ms", "6000");
        return settings;
    }

    private Node start(String name, int port, int controllerPort, Map<String, String> settings) throws IOException {
        List<String> command = Cluster.java(List.of(), Cluster.QUICK_JVM);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), BrokerProcess.class.getName()));
        command.addAll(List.of(folder.resolve(name).toString(), "" + port, "" + controllerPort));
        settings.forEach((setting, value) -> command.add(setting + "=" + value));
        Node node = new Node(name, new ProcessBuilder(command), port, folder.resolve(name + ".out"));
        node.start();
        return node;
    }

    public List<Node> nodes() {
        return nodes;
    }

    public String addresses() {
        return addresses.toString();
    }

    /** Gives the cluster a new id, which takes effect when it next has no data. */
    public void chooseId() throws IOException {
        Files.writeString(
                folder.resolve(BrokerProcess.CLUSTER_ID), Uuid.randomUuid().toString());
    }

    /** Kills all, and starts them again on empty disks. As with Compose's image, the cluster keeps its id. */
    public void loseAllData() throws IOException {
        close();
        for (Node node : nodes) {
            FileSystemUtils.deleteRecursively(folder.resolve(node.toString()));
            node.start();
        }
    }

    @Override
    public void close() {
        nodes.forEach(Node::kill);
    }
}
