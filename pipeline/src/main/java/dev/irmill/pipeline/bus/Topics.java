package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.stage.StageKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeShareGroupsOptions;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates topics and share groups as they are needed, and looks at their state. */
public final class Topics implements AutoCloseable {
    public static final String REPORTS = "irmill.reports";
    public static final String DEAD_LETTERS = "irmill.dead-letters";
    public static final String JOBS = "irmill.jobs";

    /** The broker gives up on a record after so many deliveries. */
    public static final int DELIVERY_LIMIT = 10;

    /** For questions whose asker would rather have no answer than wait. */
    private static final int PROBE_TIMEOUT_MILLIS = 3_000;

    private static final Map<String, String> TOPIC_SETTINGS = Map.of(
            TopicConfig.RETENTION_MS_CONFIG, Long.toString(Duration.ofDays(1).toMillis()),
            TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(64 << 20));
    private static final Map<String, String> GROUP_SETTINGS = Map.of(
            "share.auto.offset.reset", "earliest", "share.delivery.count.limit", Integer.toString(DELIVERY_LIMIT));

    private final LateClient<Admin> admin;
    private final Set<String> created = ConcurrentHashMap.newKeySet();
    private final Map<String, Map<String, String>> surveyed = new HashMap<>();
    private final AtomicInteger losses = new AtomicInteger();

    public Topics(KafkaClients clients) {
        this.admin = new LateClient<>(clients::admin);
    }

    /** Makes sure of the topics that irmill's own compiler or a toolchain needs. Only the first call costs anything. */
    public void create(String toolchain) {
        if (!created.contains(toolchain)) {
            establish(toolchain);
            created.add(toolchain);
        }
    }

    /**
     * The id of each topic that this process has made sure of. A cluster that has lost any gets them again, and its
     * groups their settings. A topic that is made again has another id, whatever the cluster's own id says.
     */
    public synchronized Map<String, String> survey() {
        Map<String, String> ids = new HashMap<>();
        for (String toolchain : created) {
            List<String> names = namesOf(toolchain);
            Map<String, String> found = idsOf(names);
            if (!found.equals(surveyed.get(toolchain))) {
                establish(toolchain);
                found = idsOf(names);
                if (found.size() < names.size()) {
                    throw new UnknownTopicOrPartitionException("a new topic is not yet known to every broker");
                }
                Map<String, String> before = surveyed.put(toolchain, found);
                if (before != null && !before.equals(found)) {
                    losses.incrementAndGet();
                }
            }
            ids.putAll(found);
        }
        return ids;
    }

    /** Grows whenever {@link #survey} finds that topics were lost. A consumer's position from before means nothing. */
    public int losses() {
        return losses.get();
    }

    private void establish(String toolchain) {
        configureGroups(lanes(toolchain), GROUP_SETTINGS);
        List<String> missing = new ArrayList<>(namesOf(toolchain));
        missing.removeAll(idsOf(missing).keySet());
        if (missing.isEmpty()) {
            return;
        }
        Replication replication = Replication.of(admin.get());
        Map<String, String> settings = new HashMap<>(TOPIC_SETTINGS);
        settings.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, Integer.toString(replication.inSync()));
        // One partition is enough: a share group spreads its records over any number of workers.
        List<NewTopic> topics = missing.stream()
                .map(name -> new NewTopic(name, 1, replication.copies()).configs(settings))
                .toList();
        add(topics);
    }

    /** Makes those of the topics that do not exist. */
    public void add(List<NewTopic> topics) {
        for (KafkaFuture<Void> creation :
                admin.get().createTopics(topics).values().values()) {
            try {
                KafkaClients.await(creation);
            } catch (TopicExistsException expected) {
                // Another service was first.
            } catch (InvalidReplicationFactorException e) {
                throw new NotEnoughReplicasException("not all brokers have started: " + e.getMessage());
            }
        }
    }

    private static List<String> namesOf(String toolchain) {
        return Stream.concat(
                        Stream.of(REPORTS, DEAD_LETTERS, JOBS),
                        lanes(toolchain).stream().map(Lane::topic))
                .toList();
    }

    /** The ids of those of the topics that exist. */
    private Map<String, String> idsOf(List<String> names) {
        Map<String, String> ids = new HashMap<>();
        admin.get().describeTopics(names).topicNameValues().forEach((name, description) -> {
            try {
                ids.put(name, KafkaClients.await(description).topicId().toString());
            } catch (UnknownTopicOrPartitionException missing) {
                // It is left out.
            }
        });
        return ids;
    }

    /** The lanes of every stage that the toolchain has. */
    public static List<Lane> lanes(String toolchain) {
        return Stream.of(StageKind.values())
                .filter(stage -> toolchain.isEmpty() || stage != StageKind.FRONTEND)
                .flatMap(stage -> Lane.both(stage, toolchain).stream())
                .toList();
    }

    public void configureGroups(List<Lane> lanes, Map<String, String> settings) {
        List<AlterConfigOp> changes = new ArrayList<>();
        settings.forEach((name, value) ->
                changes.add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET)));
        Map<ConfigResource, Collection<AlterConfigOp>> groups = new HashMap<>();
        lanes.forEach(lane -> groups.put(new ConfigResource(ConfigResource.Type.GROUP, lane.topic()), changes));
        KafkaClients.await(admin.get().incrementalAlterConfigs(groups).all());
    }

    public boolean isReachable() {
        try {
            KafkaClients.await(admin.get()
                    .describeCluster(new DescribeClusterOptions().timeoutMs(PROBE_TIMEOUT_MILLIS))
                    .nodes());
            return true;
        } catch (KafkaException e) {
            return false;
        }
    }

    /** Whether the broker would hand work of each of the lanes to a client whose id starts so. */
    public boolean areAssigned(List<Lane> lanes, String clientIdPrefix) {
        List<String> groups = lanes.stream().map(Lane::topic).toList();
        var options = new DescribeShareGroupsOptions().timeoutMs(PROBE_TIMEOUT_MILLIS);
        for (ShareGroupDescription group : KafkaClients.await(
                        admin.get().describeShareGroups(groups, options).all())
                .values()) {
            boolean assigned = group.members().stream()
                    .filter(member -> member.clientId().startsWith(clientIdPrefix))
                    .anyMatch(member -> !member.assignment().topicPartitions().isEmpty());
            if (!assigned) {
                return false;
            }
        }
        return true;
    }

    /** The parcels in a lane that no worker has finished. */
    public long backlog(Lane lane) {
        var options = new ListShareGroupOffsetsOptions().timeoutMs(PROBE_TIMEOUT_MILLIS);
        var answer = admin.get().listShareGroupOffsets(Map.of(lane.topic(), new ListShareGroupOffsetsSpec()), options);
        return KafkaClients.await(answer.partitionsToOffsetInfo(lane.topic())).values().stream()
                .filter(Objects::nonNull)
                .mapToLong(partition -> partition.lag().orElse(0L))
                .sum();
    }

    @Override
    public void close() {
        admin.ifMade(made -> made.close(KafkaClients.CLOSE_TIMEOUT));
    }
}
