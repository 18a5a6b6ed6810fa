package dev.irmill.pipeline.bus;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.BrokerNotAvailableException;

/**
 * How many brokers hold each of our topics.
 *
 * <p>Kafka's default is one, however many brokers there are, and then the death of that one stops the pipeline. Counting
 * the brokers would not do either while a cluster is still starting. But a cluster says how many copies it keeps of its
 * groups' offsets, and no group works until it has that many brokers; so our topics get at least as many.
 */
record Replication(short copies) {
    private static final int USUAL = 3;

    static Replication of(Admin admin) {
        Collection<Node> brokers = KafkaClients.await(admin.describeCluster().nodes());
        if (brokers.isEmpty()) {
            throw new BrokerNotAvailableException("no broker has joined the cluster yet");
        }
        int byCount = Math.min(USUAL, brokers.size());
        try {
            Config settings = settingsOf(admin, brokers.iterator().next());
            return new Replication((short) Stream.of("default.replication.factor", "offsets.topic.replication.factor")
                    .map(settings::get)
                    .filter(Objects::nonNull)
                    .map(ConfigEntry::value)
                    .mapToInt(Integer::parseInt)
                    .reduce(byCount, Math::max));
        } catch (AuthorizationException notOursToRead) {
            return new Replication((short) byCount);
        }
    }

    private static Config settingsOf(Admin admin, Node broker) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.BROKER, broker.idString());
        return KafkaClients.await(Objects.requireNonNull(
                admin.describeConfigs(List.of(resource)).values().get(resource)));
    }

    /** The copies that a record needs before it counts as sent: two, if a broker may then still be away. */
    int inSync() {
        return copies >= USUAL ? 2 : 1;
    }
}
