package dev.irmill.it;

import static dev.irmill.it.support.Programs.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.FailureKind;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.it.support.TrapStage;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.Lane;
import dev.irmill.pipeline.bus.Parcel;
import dev.irmill.pipeline.bus.Report;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.stage.StageKind;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.kafka.core.KafkaAdmin;

/** Modules that are slow or harmful, and messages that are late, lost or doubled. */
@ExtendWith(SharedSystem.Resolver.class)
class WorkerIT {
    private final SharedSystem system;
    private final Api api;

    WorkerIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
    }

    private static Map<String, byte[]> texts(String word, int count) {
        Map<String, byte[]> modules = new TreeMap<>();
        IntStream.range(0, count).forEach(i -> modules.put(word + i + ".ll", bytes(word + " " + Programs.newSeed())));
        return modules;
    }

    @Test
    void aModuleThatExhaustsItsWorkerFailsAloneWithItsKind() {
        Map<String, byte[]> modules = texts("warn", 4);
        Stream.of("recurse", "hoard", "throw").forEach(trap -> modules.putAll(texts(trap, 1)));

        Batch batch = api.compile(TrapStage.QUERY, modules);

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(7, 0, 4, 3, 0, 0));
        assertThat(batch.warnings()).containsExactly(new Batch.Warning("something was odd", 4));

        assertThat(system.module(batch.id(), "recurse0.ll"))
                .containsEntry("error_kind", "limit")
                .containsEntry("error_message", "out of stack in midend");
        assertThat(system.module(batch.id(), "hoard0.ll"))
                .containsEntry("error_kind", "limit")
                .containsEntry("error_message", "out of heap in midend");
        assertThat(system.module(batch.id(), "throw0.ll")).containsEntry("error_kind", "internal-error");
        assertThat(api.get("/actuator/health").statusCode()).isEqualTo(200);
    }

    /** Both in one test, so that the time limit is waited out once. */
    @Test
    void aStageAndAToolchainThatNeverEndTimeOutAlone() {
        Map<String, byte[]> modules = texts("warn", 4);
        modules.putAll(texts("dawdle", 1));
        long own = api.submit(TrapStage.QUERY, modules).id();

        Batch llvm = api.compile(
                "toolchain=fake&emit=ll",
                Map.of("hang.ll", bytes("hang\n"), "good.ll", bytes("; " + Programs.newSeed() + "\n")));

        assertThat(api.awaitEnd(own).counts()).isEqualTo(new Batch.Counts(5, 0, 4, 1, 0, 0));
        assertThat(system.module(own, "dawdle0.ll")).containsEntry("error_kind", "timeout");
        assertThat(api.metric("irmill_stage_failures_total{kind=\"timeout\",stage=\"midend\",toolchain=\"trap\"}"))
                .isOne();
        assertThat(llvm.counts()).isEqualTo(new Batch.Counts(2, 0, 1, 1, 0, 0));
        assertThat(system.module(llvm.id(), "hang.ll")).containsEntry("error_kind", "timeout");
        assertThat((String) system.module(llvm.id(), "hang.ll").get("error_trace"))
                .contains("still thinking");
        assertThat(ProcessHandle.current().descendants())
                .noneMatch(process -> process.info().commandLine().orElse("").endsWith("sleep 600"));
        assertThat(api.get("/actuator/health").statusCode()).isEqualTo(200);
    }

    @Test
    void aSlowModuleHoldsUpNoneInItsParcel() throws Exception {
        Map<String, byte[]> modules = texts("early", 20);
        modules.putAll(texts("hold", 1));
        modules.putAll(texts("late", 60));
        long id;
        try (AutoCloseable unused = system.traps().hold()) {
            id = api.submit(TrapStage.QUERY, modules).id();

            Api.eventually().until(() -> api.batch(id).counts().succeeded() == 80);

            assertThat(api.batch(id).counts().pending()).isOne();
            assertThat(api.metric("irmill_modules_pending")).isOne();
            assertThat(api.metric("irmill_stage_backlog{stage=\"midend\"}")).isPositive();
        }
        assertThat(api.awaitEnd(id).counts().succeeded()).isEqualTo(81);
    }

    @Test
    void aSmallBatchPassesLargeModulesThatHaveEveryCore() throws Exception {
        Map<String, byte[]> large = new TreeMap<>();
        for (int i = 0; i < 8; i++) {
            large.put(i + ".ll", bytes("hold " + i + " ".repeat((int) Parcel.MAX_WEIGHT)));
        }
        long id;
        try (AutoCloseable unused = system.traps().hold()) {
            id = api.submit(TrapStage.QUERY, large).id();
            Api.eventually().until(() -> system.traps().held() == 2);

            assertThat(api.compile("", Programs.programs(3, 1)).counts().succeeded())
                    .isEqualTo(3);

            assertThat(api.batch(id).counts().pending()).isEqualTo(8);
        }
        assertThat(api.awaitEnd(id).counts().succeeded()).isEqualTo(8);
    }

    @Test
    void aLongBatchWaitsInTheDatabaseAndCancellingEndsItAtOnce() throws Exception {
        long id;
        try (AutoCloseable unused = system.traps().hold()) {
            id = api.submit(TrapStage.QUERY, texts("hold", 3_000)).id();
            Api.eventually().until(() -> system.traps().held() > 0);
            int sent = Api.eventually()
                    .until(
                            () -> system.jdbc().queryForObject("SELECT count(sent_at) FROM outbox", Integer.class),
                            count -> count > 0);
            assertThat(sent)
                    .isLessThanOrEqualTo(6 * Parcel.maxTasks(api.batch(id).options()));

            Batch cancelled = Api.batchOf(api.send(api.post("/api/v1/batches/" + id + "/cancel", new byte[0])), 200);

            assertThat(cancelled.state()).isEqualTo(Batch.CANCELLED);
        }
        Api.eventually().until(() -> api.metric("irmill_stage_backlog") == 0);
        api.compile(TrapStage.QUERY, texts("after", 1));
        assertThat(api.batch(id).counts()).isEqualTo(new Batch.Counts(3_000, 0, 0, 0, 3_000, 0));
        assertThat(api.artifacts(id, "")).isEmpty();
    }

    @Test
    void retryMakesANewBatchOfTheFailedModules() {
        Map<String, byte[]> modules = texts("good", 2);
        modules.putAll(texts("flaky", 1));
        Batch first = api.compile(TrapStage.QUERY, modules);

        Batch second = api.awaitEnd(Api.batchOf(api.send(retry(first)), 202).id());

        assertThat(second.retryOf()).isEqualTo(first.id());
        assertThat(api.artifacts(second.id(), "")).containsOnlyKeys("flaky0.ll");
        assertThat(api.batch(first.id()).counts()).isEqualTo(first.counts());
        assertThat(api.batch(first.id()).retries()).containsExactly(second.id());
        assertThat(api.send(retry(second)).statusCode()).isEqualTo(409);
    }

    private HttpRequest.Builder retry(Batch batch) {
        return api.post("/api/v1/batches/" + batch.id() + "/retry", new byte[0]);
    }

    @Test
    void onlyTheFirstReportOfAModuleCounts() throws Exception {
        long id;
        try (AutoCloseable unused = system.traps().hold()) {
            id = api.submit(TrapStage.QUERY, texts("hold", 2)).id();
            long module = (Long) system.module(id, "hold0.ll").get("id");
            Report.Outcome failed = new Report.Outcome(module, List.of(), Failure.of(FailureKind.LIMIT, "first"));

            system.bean(Bus.class).send(new Report(id, List.of(failed, failed)));
            system.bean(Bus.class).send(new Report(id, List.of(failed)));
        }

        assertThat(api.awaitEnd(id).counts()).isEqualTo(new Batch.Counts(2, 0, 1, 1, 0, 0));
        assertThat(system.module(id, "hold0.ll")).containsEntry("error_message", "first");
    }

    @Test
    void aModuleThatTheBusLostIsSentAgain() {
        long id = api.compile(TrapStage.QUERY, texts("lost", 1)).id();
        // Turn the clock back to when it had been sent, a long time ago, and no word had come.
        system.jdbc().update("""
                WITH reopened AS (UPDATE batch SET state = 'running', succeeded = 0, finished_at = NULL WHERE id = ?),
                     forgotten AS (DELETE FROM stage_result WHERE id IN (SELECT midend_result FROM module WHERE batch_id = ?)),
                     pending AS (UPDATE module SET state = 'pending' WHERE batch_id = ? RETURNING *)
                INSERT INTO outbox (module_id, batch_id, source, weight, large, rank, sends, sent_at)
                SELECT id, batch_id, source, weight, false, id, 1, now() - interval '1 hour' FROM pending""", id, id, id);

        assertThat(api.awaitEnd(id).counts().succeeded()).isOne();
        assertThat(api.artifacts(id, "")).containsOnlyKeys("lost0.ll");
    }

    @Test
    void anUnreadableRecordGoesToTheDeadLettersAndBlocksNothing() throws Exception {
        Map<String, Object> connection = system.bean(KafkaAdmin.class).getConfigurationProperties();
        var serializer = new ByteArraySerializer();
        try (var producer = new KafkaProducer<>(connection, serializer, serializer)) {
            for (String topic : List.of(Topics.REPORTS, new Lane(StageKind.FRONTEND, "", false).topic())) {
                producer.send(new ProducerRecord<>(topic, bytes("\1not a message")))
                        .get();
            }
        }

        assertThat(api.compile("", Programs.programs(1, 1)).counts().succeeded())
                .isOne();
        TopicPartition letters = new TopicPartition(Topics.DEAD_LETTERS, 0);
        try (Admin admin = Admin.create(connection)) {
            Api.eventually()
                    .until(() -> admin.listOffsets(Map.of(letters, OffsetSpec.latest()))
                                    .partitionResult(letters)
                                    .get()
                                    .offset()
                            == 2);
        }
    }
}
