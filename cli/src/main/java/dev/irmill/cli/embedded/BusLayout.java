package dev.irmill.cli.embedded;

import dev.irmill.pipeline.bus.KafkaClients;
import dev.irmill.pipeline.bus.Topics;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.internals.Topic;

/**
 * Makes a new broker's topics while the services are still starting. Left to itself, Kafka would make its own two only
 * when the first group needs them, and that group would back off for a second.
 */
final class BusLayout {
    /** As Kafka gives them. */
    private static final String SEGMENT_BYTES = Integer.toString(100 << 20);

    private BusLayout() {}

    static void lay(Map<String, Object> connection) {
        NewTopic offsets = new NewTopic(Topic.GROUP_METADATA_TOPIC_NAME, 1, (short) 1)
                .configs(Map.of(
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        TopicConfig.CLEANUP_POLICY_COMPACT,
                        TopicConfig.SEGMENT_BYTES_CONFIG,
                        SEGMENT_BYTES));
        // Its coordinator prunes it.
        NewTopic shareState = new NewTopic(Topic.SHARE_GROUP_STATE_TOPIC_NAME, 1, (short) 1)
                .configs(
                        Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1", TopicConfig.SEGMENT_BYTES_CONFIG, SEGMENT_BYTES));
        try (Topics topics = new Topics(new KafkaClients(connection))) {
            topics.add(List.of(offsets, shareState));
            topics.create("");
        }
    }
}
