package dev.irmill.pipeline.worker;

import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.stage.Stage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What a worker tells Prometheus. */
final class StageMetrics {
    private static final Duration[] BUCKETS = Stream.of(1, 10, 100, 1_000, 10_000, 100_000)
            .map(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry meters;
    private final Map<Stage, Timer> durations = new ConcurrentHashMap<>();

    StageMetrics(MeterRegistry meters) {
        this.meters = meters;
    }

    void ran(Stage stage, long nanos) {
        durations
                .computeIfAbsent(stage, unused -> timer("irmill.stage.duration", stage))
                .record(nanos, TimeUnit.NANOSECONDS);
    }

    void waited(Stage stage, Duration onTheBus) {
        timer("irmill.stage.wait", stage).record(onTheBus);
    }

    void failed(Stage stage, Failure failure) {
        meters.counter("irmill.stage.failures", tags(stage).and("kind", failure.kind()))
                .increment();
    }

    private Timer timer(String name, Stage stage) {
        return Timer.builder(name)
                .tags(tags(stage))
                .serviceLevelObjectives(BUCKETS)
                .register(meters);
    }

    private static Tags tags(Stage stage) {
        return Tags.of("stage", stage.kind().label(), "toolchain", stage.toolchain());
    }
}
