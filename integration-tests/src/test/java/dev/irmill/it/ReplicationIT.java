package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Brokers;
import dev.irmill.it.support.Api;
import dev.irmill.pipeline.bus.KafkaClients;
import dev.irmill.pipeline.bus.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three brokers with Kafka's default for new topics, which is one copy. {@code bench/pipeline faults} kills them. */
class ReplicationIT {
    @Test
    void everyTopicOutlivesABroker(@TempDir Path folder) throws Exception {
        try (Brokers brokers = new Brokers(folder, 3, Map.of())) {
            Map<String, Object> connection = Map.of("bootstrap.servers", brokers.addresses());
            try (Topics topics = new Topics(new KafkaClients(connection));
                    Admin admin = Admin.create(connection)) {
                Api.eventually().untilAsserted(() -> topics.create(""));
                Set<String> names = Api.eventually()
                        .until(topics::survey, ids -> ids.containsKey(Topics.REPORTS))
                        .keySet();

                assertThat(names).hasSizeGreaterThan(Topics.lanes("").size());
                Api.eventually().untilAsserted(() -> assertReplicated(admin, names));
            }
        }
    }

    private static void assertReplicated(Admin admin, Set<String> names) throws Exception {
        for (TopicDescription topic :
                admin.describeTopics(names).allTopicNames().get().values()) {
            assertThat(topic.partitions().get(0).replicas()).as(topic.name()).hasSize(3);
        }
        List<ConfigResource> resources = names.stream()
                .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                .toList();
        for (Config settings : admin.describeConfigs(resources).all().get().values()) {
            assertThat(settings.get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG).value())
                    .isEqualTo("2");
        }
    }
}
