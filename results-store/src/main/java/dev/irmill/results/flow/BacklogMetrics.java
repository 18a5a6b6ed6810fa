package dev.irmill.results.flow;

import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.stage.StageKind;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** How much work there is, and at which stage it waits. Nothing is counted until Prometheus asks. */
@Component
class BacklogMetrics implements MeterBinder {
    /** After the broker has failed to answer, the scrape's other gauges do not wait for it too. */
    private static final long RESPITE_NANOS = Duration.ofSeconds(5).toNanos();

    private final Outbox outbox;
    private final Topics topics;
    private final Roster roster;
    private volatile long quietUntil = System.nanoTime();

    BacklogMetrics(Outbox outbox, Topics topics, Roster roster) {
        this.outbox = outbox;
        this.topics = topics;
        this.roster = roster;
    }

    @Override
    public void bindTo(MeterRegistry meters) {
        Gauge.builder("irmill.modules.pending", () -> ask(outbox::size)).register(meters);
        for (StageKind stage : StageKind.values()) {
            Gauge.builder("irmill.stage.backlog", () -> ask(() -> backlog(stage)))
                    .description("Parcels that wait for a stage or are in it")
                    .tag("stage", stage.label())
                    .register(meters);
        }
    }

    private long backlog(StageKind stage) {
        return Stream.concat(Stream.of(""), roster.toolchains().stream())
                .flatMap(toolchain -> Topics.lanes(toolchain).stream())
                .filter(lane -> lane.stage() == stage)
                .mapToLong(topics::backlog)
                .sum();
    }

    private double ask(LongSupplier question) {
        if (System.nanoTime() - quietUntil < 0) {
            return Double.NaN;
        }
        try {
            return (double) question.getAsLong();
        } catch (KafkaException | DataAccessException outage) {
            quietUntil = System.nanoTime() + RESPITE_NANOS;
            return Double.NaN;
        }
    }
}
