package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.it.support.TrapStage;
import dev.irmill.midend.MidendStage;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.results.retention.Janitor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which stages a batch may skip, and what deleting one may take with it. */
@ExtendWith(SharedSystem.Resolver.class)
class CacheIT {
    private static final int MODULES = 3;

    private final SharedSystem system;
    private final Api api;
    private final Map<String, byte[]> modules = Programs.programs(MODULES, 4);

    CacheIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
    }

    @ParameterizedTest
    @CsvSource({
        "emit=obj,                       0, 0, 0",
        "emit=ll,                        0, 0, 0",
        "emit=asm,                       0, 0, 1",
        "mcpu=x86-64-v2,                 0, 0, 1",
        "passes=sroa,                    0, 1, 1",
        "opt=0,                          0, 1, 1",
        "cache=false,                    1, 1, 1"
    })
    void onlyTheStagesWhoseOptionsChangedRunAgain(String query, int frontend, int midend, int backend) {
        api.compile("", modules);
        List<Double> before = runs();

        Batch again = api.compile(query, modules);

        assertThat(runs())
                .containsExactly(
                        before.get(0) + frontend * MODULES,
                        before.get(1) + midend * MODULES,
                        before.get(2) + backend * MODULES);
        assertThat(again.counts().cached()).isEqualTo(frontend + midend + backend == 0 ? MODULES : 0);
        Local.assertSameAsLocal(api, again, modules);
    }

    private List<Double> runs() {
        return Stream.of("frontend", "midend", "backend-x86")
                .map(system::runsOf)
                .toList();
    }

    @Test
    void resultsRecordTheBuildThatMadeThem() {
        Object result = system.module(api.compile("", modules).id(), "m0.ll").get("midend_result");

        assertThat(system.jdbc().queryForObject("SELECT build FROM stage_result WHERE id = ?", String.class, result))
                .isEqualTo(new MidendStage().build());
    }

    @Test
    void deletingABatchRemovesOnlyWhatNoOtherNeeds() {
        Map<String, byte[]> shared = Map.of("m0.ll", modules.get("m0.ll"));
        Batch whole = api.compile("", modules);
        Batch part = api.compile("", shared);
        byte[] ownObject = api.artifacts(whole.id(), "").get("m1.o");
        assertThat(isStored(ownObject)).isTrue();

        assertThat(delete(whole)).isEqualTo(204);

        assertThat(api.get("/api/v1/batches/" + whole.id()).statusCode()).isEqualTo(404);
        assertThat(isStored(modules.get("m1.ll"))).isFalse();
        assertThat(isStored(ownObject)).isFalse();
        Local.assertSameAsLocal(api, part, shared);
        assertThat(api.compile("", modules).counts().cached()).isOne();
    }

    @Test
    void theSweepSparesBlobsThatARunningBatchHasYetToReferTo() throws Exception {
        Batch old = api.compile("", modules);
        byte[] inFlight = Programs.bytes("stored by a worker, and not yet reported " + Programs.newSeed());
        Batch running;
        try (AutoCloseable unused = system.traps().hold()) {
            running = api.submit(TrapStage.QUERY, Map.of("a.ll", Programs.bytes("hold on")));
            system.bean(BlobStore.class).put(List.of(Blob.of(inFlight)));

            delete(old);

            assertThat(isStored(inFlight)).isTrue();
            assertThat(isStored(modules.get("m0.ll"))).isFalse();
        }
        delete(api.awaitEnd(running.id()));
        assertThat(isStored(inFlight)).isFalse();
    }

    @Test
    void batchesPastTheRetentionAgeAreDeleted() {
        Batch old = api.compile("", modules);
        Batch recent = api.compile("", Programs.programs(1, 1));
        system.jdbc().update("UPDATE batch SET finished_at = now() - interval '31 days' WHERE id = ?", old.id());

        system.bean(Janitor.class).expire(Duration.ofDays(30));

        assertThat(api.get("/api/v1/batches/" + old.id()).statusCode()).isEqualTo(404);
        assertThat(isStored(modules.get("m0.ll"))).isFalse();
        assertThat(api.artifacts(recent.id(), "")).hasSize(1);
    }

    private int delete(Batch batch) {
        return api.send(api.request("/api/v1/batches/" + batch.id()).DELETE()).statusCode();
    }

    private boolean isStored(byte[] content) {
        return !system.bean(BlobStore.class).get(List.of(Hash.of(content))).isEmpty();
    }
}
