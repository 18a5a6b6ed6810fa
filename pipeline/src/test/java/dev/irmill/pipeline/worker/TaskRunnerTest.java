package dev.irmill.pipeline.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.blob.Holder;
import dev.irmill.pipeline.bus.Task;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageInput;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageOutput;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.unit.DataSize;

class TaskRunnerTest {
    private static final Blob INPUT = Blob.of("text".getBytes(StandardCharsets.UTF_8));
    private static final Duration TIME_LIMIT = Duration.ofSeconds(1);

    private static final class Echo implements Stage {
        @Override
        public StageKind kind() {
            return StageKind.BACKEND_X86;
        }

        @Override
        public String build() {
            return "echo";
        }

        @Override
        public StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job) {
            byte[] bytes = input.bytes();
            job.poll();
            return new StageOutput(null, "", Map.of(ArtifactKind.OBJ, bytes));
        }
    }

    /** Away for longer than a module's time limit. */
    private static final class ReturningStore implements BlobStore {
        private final long back = System.nanoTime() + TIME_LIMIT.plusMillis(200).toNanos();

        @Override
        public void put(Holder holder, Collection<Blob> blobs) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Map<Hash, Blob> get(Collection<Hash> hashes) {
            if (System.nanoTime() - back < 0) {
                throw new DataAccessResourceFailureException("away");
            }
            return Map.of(INPUT.hash(), INPUT);
        }
    }

    @Test
    void anOutageDoesNotCountAgainstAModulesTime() throws InterruptedException {
        WorkerProperties properties = new WorkerProperties(1, DataSize.ofMegabytes(1), Duration.ZERO, Duration.ZERO);
        StageMetrics metrics = new StageMetrics(new SimpleMeterRegistry());
        Task task = new Task(1, INPUT.size(), INPUT.hash(), null, null, List.of());
        Assignment withoutInput = new Assignment(
                new Echo(), task, CompileOptions.DEFAULT, Map.of(), new ReturningStore(), new HandOvers(List.of(), 0));

        try (TaskRunner runner = new TaskRunner(properties, TIME_LIMIT, new Attempts(new JdbcTemplate()), metrics)) {
            Assignment.Done done = runner.run(Stint.of(withoutInput), Admission.Sharing.SMALL, () -> {});

            assertThat(done.failure()).isNull();
            assertThat(done.result().obj()).isEqualTo(INPUT.hash());
        }
    }
}
