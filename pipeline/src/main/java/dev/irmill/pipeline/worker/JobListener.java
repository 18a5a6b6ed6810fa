package dev.irmill.pipeline.worker;

import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.KafkaClients;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.job.JobOrder;
import dev.irmill.pipeline.service.BusMember;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.RoutineBean;
import java.time.Duration;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Hears the announcements of jobs. One that it misses is made again. */
final class JobListener extends RoutineBean implements BusMember {
    private static final Duration POLL = Duration.ofSeconds(5);

    private final KafkaClients clients;
    private final Topics topics;
    private final Bus bus;
    private final JobRunner runner;

    JobListener(KafkaClients clients, Topics topics, Bus bus, JobRunner runner) {
        super("jobs");
        this.clients = clients;
        this.topics = topics;
        this.bus = bus;
        this.runner = runner;
    }

    @Override
    protected void step() {
        Outages.run("create topics", () -> topics.create(""));
        Consumer<byte[], byte[]> consumer = clients.listen(Topics.JOBS);
        try {
            while (!Thread.currentThread().isInterrupted()) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
                for (ConsumerRecord<byte[], byte[]> record : records) {
                    bus.open(record, JobOrder.class).ifPresent(runner::offer);
                }
                if (records.isEmpty()) {
                    // A consumer whose topic is lost fetches without pause, and there may be no store to make it again.
                    Outages.run("look at the topics", topics::survey);
                }
            }
        } finally {
            // It has no group to leave, and so nothing to wait for.
            Thread.interrupted();
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
