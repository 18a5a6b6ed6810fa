package dev.irmill.results.flow;

import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.KafkaClients;
import dev.irmill.pipeline.bus.Report;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.service.BusMember;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.RoutineBean;
import dev.irmill.results.StoreProperties;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.slf4j.MDC;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Reads the workers' reports. Offsets are committed after the rows, so a crash repeats reports and loses none. */
@Component
public class ReportReader extends RoutineBean implements BusMember, HealthIndicator {
    private static final Duration POLL = Duration.ofSeconds(1);

    private final KafkaClients clients;
    private final Topics topics;
    private final Bus bus;
    private final Recorder recorder;
    private final Dispatcher dispatcher;
    private final Duration leave;
    private volatile boolean consuming;

    ReportReader(
            KafkaClients clients,
            Topics topics,
            Bus bus,
            Recorder recorder,
            Dispatcher dispatcher,
            StoreProperties properties) {
        super("reports");
        this.clients = clients;
        this.topics = topics;
        this.bus = bus;
        this.recorder = recorder;
        this.dispatcher = dispatcher;
        this.leave = properties.leave();
    }

    /** Goes on until it is interrupted or fails, or topics are lost. A new consumer starts from the committed offsets. */
    @Override
    protected void step() {
        Outages.run("create topics", () -> topics.create(""));
        int losses = topics.losses();
        Consumer<byte[], byte[]> consumer = clients.joinReports();
        try {
            consuming = true;
            while (!Thread.currentThread().isInterrupted() && topics.losses() == losses) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
                if (!records.isEmpty()) {
                    record(records);
                    consumer.commitAsync();
                }
            }
        } finally {
            consuming = false;
            // An interrupted consumer would not leave its group, and its successor would have to wait for that.
            Thread.interrupted();
            consumer.close(CloseOptions.timeout(leave));
        }
    }

    private void record(ConsumerRecords<byte[], byte[]> records) {
        Map<Long, List<Report.Outcome>> byBatch = new TreeMap<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Outages.get("open a report", () -> bus.open(record, Report.class))
                    .ifPresent(report -> byBatch.computeIfAbsent(report.batch(), unused -> new ArrayList<>())
                            .addAll(report.outcomes()));
        }
        byBatch.forEach((batch, outcomes) -> {
            try (MDC.MDCCloseable unused = MDC.putCloseable("batch", batch.toString())) {
                Outages.run("record results", () -> recorder.record(batch, outcomes));
            }
            dispatcher.wake(batch);
        });
    }

    @Override
    public Health health() {
        return (consuming && topics.isReachable() ? Health.up() : Health.down()).build();
    }
}
