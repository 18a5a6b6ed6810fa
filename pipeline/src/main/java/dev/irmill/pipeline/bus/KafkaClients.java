package dev.irmill.pipeline.bus;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka clients: the operator says how to reach the cluster, and this class how the clients behave. */
public final class KafkaClients {
    /** Enough to leave a group. An idle consumer takes all of it, since it also waits for its last fetch. */
    public static final Duration CLOSE_TIMEOUT = Duration.ofMillis(300);

    /** The broker answers a waiting fetch as soon as there is a record, so a long wait only makes idling cheap. */
    private static final int FETCH_WAIT_MILLIS = 5_000;

    private static final int REQUEST_TIMEOUT_MILLIS = 15_000;

    /** How long after a replica of the store dies its partitions go to another. */
    private static final int SESSION_TIMEOUT_MILLIS = 10_000;

    private static final int REPORTS_AT_ONCE = 32;

    private final Map<String, Object> connection;

    /** Takes the properties that all clients share: servers, TLS and SASL. */
    public KafkaClients(Map<String, Object> connection) {
        this.connection = Map.copyOf(connection);
    }

    private Map<String, Object> properties(String clientId) {
        Map<String, Object> properties = new HashMap<>(connection);
        properties.put(CommonClientConfigs.CLIENT_ID_CONFIG, clientId);
        properties.putIfAbsent(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        properties.putIfAbsent(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, List.of());
        properties.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, REQUEST_TIMEOUT_MILLIS);
        return properties;
    }

    Admin admin() {
        Map<String, Object> properties = properties("irmill-admin-" + UUID.randomUUID());
        properties.putIfAbsent(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, REQUEST_TIMEOUT_MILLIS);
        return Admin.create(properties);
    }

    KafkaProducer<byte[], byte[]> producer() {
        Map<String, Object> properties = properties("irmill-producer-" + UUID.randomUUID());
        properties.put(ProducerConfig.ACKS_CONFIG, "all");
        // Duplicates and reordering are harmless, and parcels are batches already.
        properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
        properties.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        // Callers try again for ever, but first let go of any database lock that they hold.
        properties.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, REQUEST_TIMEOUT_MILLIS);
        properties.putIfAbsent(
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, properties.get(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG));
        return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A member of a lane's share group that holds one parcel at a time. */
    public KafkaShareConsumer<byte[], byte[]> join(Lane lane, String clientId) {
        Map<String, Object> properties = properties(clientId);
        properties.put(ConsumerConfig.GROUP_ID_CONFIG, lane.topic());
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        properties.put(ConsumerConfig.SHARE_ACKNOWLEDGEMENT_MODE_CONFIG, "explicit");
        properties.put(ConsumerConfig.SHARE_ACQUIRE_MODE_CONFIG, "record_limit");
        properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1);
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, FETCH_WAIT_MILLIS);
        KafkaShareConsumer<byte[], byte[]> consumer =
                new KafkaShareConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.subscribe(List.of(lane.topic()));
        return consumer;
    }

    /** A member of the classic group that reads reports, many at a time. */
    public KafkaConsumer<byte[], byte[]> joinReports() {
        Map<String, Object> properties = properties("irmill-store-" + UUID.randomUUID());
        properties.put(ConsumerConfig.GROUP_ID_CONFIG, Topics.REPORTS);
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        properties.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, REPORTS_AT_ONCE);
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, FETCH_WAIT_MILLIS);
        properties.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, SESSION_TIMEOUT_MILLIS);
        KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.subscribe(List.of(Topics.REPORTS));
        return consumer;
    }

    /** A consumer in no group, which hears all that comes to a topic of one partition from now on. */
    public KafkaConsumer<byte[], byte[]> listen(String topic) {
        Map<String, Object> properties = properties("irmill-listener-" + UUID.randomUUID());
        properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest");
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, FETCH_WAIT_MILLIS);
        KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(List.of(new TopicPartition(topic, 0)));
        return consumer;
    }

    /** The answer to a request, or its failure as a {@link KafkaException}. */
    static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
