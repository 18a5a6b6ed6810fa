package dev.irmill.it.blobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.it.support.TrapStage;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.blob.Holder;
import dev.irmill.results.retention.Janitor;
import dev.irmill.results.retention.ResultsLock;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** What deleting a batch takes with it, and what it must leave. */
@ExtendWith(SharedSystem.Resolver.class)
class DeletingIT {
    private final SharedSystem system;
    private final Api api;
    private final JdbcTemplate jdbc;
    private final BlobStore blobs;
    private final Janitor janitor;
    private final Map<String, byte[]> modules = Programs.programs(3, 4);

    DeletingIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
        this.jdbc = system.jdbc();
        this.blobs = system.bean(BlobStore.class);
        this.janitor = system.bean(Janitor.class);
    }

    @Test
    void onlyWhatNoOtherBatchNeedsIsRemoved() {
        Map<String, byte[]> shared = Map.of("m0.ll", modules.get("m0.ll"));
        Batch whole = api.compile("", modules);
        Batch part = api.compile("", shared);
        Batch heir = api.compile("", shared);
        Map<String, byte[]> objects = api.artifacts(whole.id(), "");

        deleteAndWait(whole);
        assertThat(isStored(modules.get("m1.ll"))).isFalse();
        assertThat(isStored(objects.get("m1.o"))).isFalse();
        Local.assertSameAsLocal(api, part, shared);

        deleteAndWait(part);
        Local.assertSameAsLocal(api, heir, shared);
        Batch again = api.compile("", modules);
        assertThat(again.counts().cached()).isOne();

        deleteAndWait(heir);
        deleteAndWait(again);
        assertThat(isStored(modules.get("m0.ll"))).isFalse();
        assertThat(isStored(objects.get("m0.o"))).isFalse();
        assertThat(api.compile("", modules).counts().cached()).isZero();
    }

    @Test
    void aBatchDisappearsBeforeAnyOfItsRowsAreRemoved() {
        String name = "vanishing" + Programs.newSeed() + ".ll";
        Batch older = api.compile("", Map.of(name, modules.get("m0.ll")));
        Batch batch = api.compile("", Map.of(name, modules.get("m1.ll")));
        Object module = system.module(batch.id(), name).get("id");

        system.bean(TransactionTemplate.class).executeWithoutResult(status -> {
            ResultsLock.share(jdbc);
            assertThat(delete(batch)).isEqualTo(204);

            assertThat(system.module(batch.id(), name)).containsEntry("id", module);
            for (String path : List.of(
                    "/batches/" + batch.id(),
                    "/batches/" + batch.id() + "/artifacts",
                    "/modules/" + module,
                    "/modules/" + module + "/artifacts/source")) {
                assertThat(api.get("/api/v1" + path).statusCode()).as(path).isEqualTo(404);
            }
            for (String query : List.of("", "&function=mix0")) {
                assertThat(Api.text(api.get("/api/v1/modules?limit=1&module=" + name + query)))
                        .contains("\"batch\":" + older.id() + ",")
                        .contains("\"next\":null");
            }
            assertThat(delete(batch)).isEqualTo(404);
        });
    }

    @Test
    void aRetryKeepsItsSourcesWhenTheFirstBatchGoes() {
        byte[] source = Programs.bytes("not IR " + Programs.newSeed());
        Batch failed = api.compile("", Map.of("bad.ll", source));
        Batch retry = Api.batchOf(api.send(api.post("/api/v1/batches/" + failed.id() + "/retry", new byte[0])), 202);

        deleteAndWait(failed);
        assertThat(isStored(source)).isTrue();
        deleteAndWait(retry);
        assertThat(isStored(source)).isFalse();
    }

    @Test
    void aRunningBatchLeavesNothingEvenIfAWorkerComesLate() throws Exception {
        byte[] source = Programs.bytes("hold on " + Programs.newSeed());
        Batch running;
        try (AutoCloseable unused = system.traps().hold()) {
            running = api.submit(TrapStage.QUERY, Map.of("a.ll", source));
            Api.eventually().until(() -> system.traps().held() == 1);
            deleteAndWait(running);
            assertThat(isStored(source)).isFalse();
            assertThat(rowsOf("outbox", running)).isZero();
        }

        // The stage's artifact is a copy of the source.
        Api.eventually().until(() -> isStored(source));
        Api.eventually().until(() -> {
            janitor.makeRound();
            return !isStored(source);
        });
    }

    @Test
    void aHandOverGoesWhenItsModuleEnds() throws Exception {
        byte[] handOver = Programs.bytes("handed over " + Programs.newSeed());
        try (AutoCloseable unused = system.traps().hold()) {
            Batch running = api.submit(TrapStage.QUERY, Map.of("a.ll", Programs.bytes("hold on")));
            long module = (Long) system.module(running.id(), "a.ll").get("id");
            blobs.put(new Holder.Pending(List.of(module)), List.of(Blob.of(handOver)));

            finishDeleting();
            assertThat(isStored(handOver)).isTrue();
        }
        Api.eventually().until(() -> !isStored(handOver));
    }

    @Test
    void anUploadHoldsItsBlobsUntilItEnds() {
        Batch old = api.compile("", modules);
        long upload = jdbc.queryForObject("INSERT INTO upload DEFAULT VALUES RETURNING id", Long.class);
        blobs.put(new Holder.Upload(upload), List.of(Blob.of(modules.get("m0.ll"))));

        deleteAndWait(old);
        assertThat(isStored(modules.get("m0.ll"))).isTrue();

        jdbc.update("DELETE FROM upload WHERE id = ?", upload);
        finishDeleting();
        assertThat(isStored(modules.get("m0.ll"))).isFalse();
    }

    @Test
    void anUploadWithTwoModulesForOneOutputIsRefusedAndLeavesNothing() {
        Map<String, byte[]> clashing = Map.of("a.BC", modules.get("m0.ll"), "a.ll", modules.get("m1.ll"));

        HttpResponse<byte[]> answer = api.send(api.post("/api/v1/batches", Api.tar(clashing)));

        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(Api.text(answer)).contains("a.BC and a.ll would be written to the same output");
        finishDeleting();
        assertThat(isStored(modules.get("m0.ll"))).isFalse();
    }

    @Test
    void batchesPastTheRetentionAgeAreDeleted() {
        Batch old = api.compile("", modules);
        Batch recent = api.compile("", Programs.programs(1, 1));
        jdbc.update("UPDATE batch SET finished_at = now() - interval '31 days' WHERE id = ?", old.id());

        janitor.expire(Duration.ofDays(30));

        assertThat(api.get("/api/v1/batches/" + old.id()).statusCode()).isEqualTo(404);
        Api.eventually().until(() -> !isStored(modules.get("m0.ll")));
        assertThat(api.artifacts(recent.id(), "")).hasSize(1);
    }

    @Test
    void aBatchOfManyStepsKeepsItsOrderAndGoesWhole() {
        Map<String, byte[]> many = new TreeMap<>();
        for (int i = 0; i < 2_100; i++) {
            many.put("m" + i + ".ll", Programs.bytes("plain " + Programs.newSeed()));
        }
        Batch first = api.compile("toolchain=trap&emit=ll", many);
        Batch second = api.compile("toolchain=trap&emit=ll", many);
        assertThat(second.counts().cached()).isEqualTo(many.size());
        assertThat(jdbc.queryForList(
                        "SELECT name FROM module WHERE batch_id = ? ORDER BY id", String.class, first.id()))
                .isEqualTo(List.copyOf(many.keySet()));

        deleteAndWait(first);
        assertThat(api.artifacts(second.id(), "")).hasSameSizeAs(many);

        deleteAndWait(second);
        assertThat(blobs.get(many.values().stream().map(Hash::of).toList())).isEmpty();
    }

    /** A thread of the test is the janitor of a second replica. */
    @Test
    void cacheHitsThatRaceWithTwoJanitorsLoseNothing() {
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<Void> replica = CompletableFuture.runAsync(
                () -> {
                    while (!over.get()) {
                        janitor.removeSome();
                    }
                },
                work -> new Thread(work).start());
        try {
            Random random = new Random(1);
            List<Batch> alive = new ArrayList<>();
            for (int round = 0; round < 25; round++) {
                Batch next = api.submit(random.nextBoolean() ? "" : "emit=asm", modules);
                while (!alive.isEmpty() && random.nextInt(3) > 0) {
                    delete(alive.remove(random.nextInt(alive.size())));
                }
                alive.add(api.awaitEnd(next.id()));
                alive.forEach(batch -> Local.assertSameAsLocal(api, batch, modules));
            }
            alive.forEach(this::deleteAndWait);
        } finally {
            over.set(true);
        }
        replica.join();
        assertThat(isStored(modules.get("m0.ll"))).isFalse();
    }

    private int delete(Batch batch) {
        return api.send(api.request("/api/v1/batches/" + batch.id()).DELETE()).statusCode();
    }

    private void deleteAndWait(Batch batch) {
        assertThat(delete(batch)).isEqualTo(204);
        finishDeleting();
        for (String table : List.of("module", "inherited_result", "claim")) {
            assertThat(rowsOf(table, batch)).as(table).isZero();
        }
    }

    private void finishDeleting() {
        while (janitor.removeSome()) {
            Books.assertBalanced(jdbc);
        }
    }

    private int rowsOf(String table, Batch batch) {
        return jdbc.queryForObject("SELECT count(*) FROM " + table + " WHERE batch_id = ?", Integer.class, batch.id());
    }

    private boolean isStored(byte[] content) {
        return !blobs.get(List.of(Hash.of(content))).isEmpty();
    }
}
