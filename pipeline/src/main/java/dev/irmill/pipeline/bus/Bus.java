package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.blob.BlobStore;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends and opens messages. A send returns once the broker has the record, or throws a {@code KafkaException}. */
public final class Bus implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Bus.class);

    private final LateClient<KafkaProducer<byte[], byte[]>> producer;
    private final Envelopes envelopes;

    /** A parcel and where it is to go. */
    public record Shipment(Lane lane, Parcel parcel) {}

    public Bus(KafkaClients clients, BlobStore blobs) {
        this.producer = new LateClient<>(clients::producer);
        this.envelopes = new Envelopes(blobs);
    }

    public void send(List<Shipment> shipments) {
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        for (Shipment shipment : shipments) {
            sent.add(producer.get()
                    .send(new ProducerRecord<>(shipment.lane().topic(), envelopes.seal(shipment.parcel()))));
        }
        sent.forEach(KafkaClients::await);
    }

    /** Reports of one batch share a partition, so that replicas of the store do not contend for its row. */
    public void send(Report report) {
        byte[] key = Long.toString(report.batch()).getBytes(StandardCharsets.US_ASCII);
        KafkaClients.await(producer.get().send(new ProducerRecord<>(Topics.REPORTS, key, envelopes.seal(report))));
    }

    public void send(String topic, Object message) {
        KafkaClients.await(producer.get().send(new ProducerRecord<>(topic, envelopes.seal(message))));
    }

    /**
     * The record's message. One that cannot be read is moved to the dead letters; the store will send its work again.
     */
    public <T> Optional<T> open(ConsumerRecord<byte[], byte[]> record, Class<T> type) {
        try {
            return Optional.of(envelopes.open(record.value(), type));
        } catch (Envelopes.UnreadableException e) {
            String origin = record.topic() + "@" + record.offset();
            LOG.warn("Moving {} to {}: {}", origin, Topics.DEAD_LETTERS, e.getMessage());
            byte[] key = origin.getBytes(StandardCharsets.UTF_8);
            KafkaClients.await(producer.get().send(new ProducerRecord<>(Topics.DEAD_LETTERS, key, record.value())));
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        producer.ifMade(made -> made.close(KafkaClients.CLOSE_TIMEOUT));
    }
}
