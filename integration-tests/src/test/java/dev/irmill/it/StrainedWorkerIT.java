package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.cluster.Node;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.FakeLlvm;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** The only mid-end worker stands still, or runs out of heap for real. The logs stay in target/strained-worker. */
class StrainedWorkerIT {
    private static final Path FOLDER = Path.of("target", "strained-worker");
    private static final Duration TIME_LIMIT = Duration.ofSeconds(8);

    /** Also past the time at which a worker gives up a stage that ignores the limit. */
    private static final Duration FREEZE = TIME_LIMIT.plusSeconds(14);

    private static final String HEAP = "128m";

    /** Too many for that heap, yet too few for the worker to refuse the module by its size. */
    private static final int FUNCTIONS = 36_000;

    private static Cluster cluster;
    private static Node store;
    private static Node frontend;

    private Node midend;

    @BeforeAll
    static void start() throws IOException {
        FileSystemUtils.deleteRecursively(FOLDER);
        cluster = new Cluster(FOLDER);
        store = cluster.start(Cluster.STORE, List.of(), Cluster.QUICK_JVM, Map.of());
        frontend = cluster.start("frontend-svc", List.of(), Cluster.QUICK_JVM, Map.of());
    }

    private void startMidend(List<String> jvmFlags, Map<String, String> settings) throws IOException {
        midend = cluster.start(Cluster.MIDEND, List.of(), jvmFlags, settings);
        List.of(store, frontend, midend).forEach(Node::awaitHealth);
    }

    @AfterEach
    void stopMidend() {
        if (midend != null) {
            midend.terminate();
        }
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void aFreezeDoesNotCountAgainstAModulesTime(@TempDir Path signals) throws Exception {
        startMidend(
                Cluster.QUICK_JVM,
                Map.of(
                        "IRMILL_TOOLCHAINS_FAKE",
                                FakeLlvm.in(FOLDER.resolve("fake")).folder().toString(),
                        "IRMILL_LIMITS_TIMEOUT_SECONDS", Long.toString(TIME_LIMIT.toSeconds())));
        Map<String, byte[]> module = Map.of("a.ll", Programs.bytes("await " + signals + "\n"));
        long id = store.api().submit("toolchain=fake&emit=ll", module).id();
        Api.eventually().until(() -> Files.exists(signals.resolve("started")));

        midend.freeze(FREEZE);
        Files.createFile(signals.resolve("go"));

        assertThat(store.api().awaitEnd(id).counts()).isEqualTo(new Batch.Counts(1, 0, 1, 0, 0, 0));
    }

    @Test
    void aModuleThatFillsTheHeapFailsAlone() throws IOException {
        startMidend(Cluster.throughputJvm(HEAP), Map.of());
        Map<String, byte[]> modules = Programs.programs(20, 3);
        modules.put("large.ll", Programs.program(Programs.newSeed(), FUNCTIONS));

        long id = store.api().submit("emit=ll", modules).id();
        Batch batch = Api.eventually()
                .until(
                        () -> {
                            midend.restartIfDead();
                            return store.api().batch(id);
                        },
                        now -> now.counts().pending() == 0);

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(21, 0, 20, 1, 0, 0));
        assertThat(cluster.jdbc().queryForMap("SELECT * FROM module WHERE name = 'large.ll'"))
                .containsEntry("error_kind", "limit")
                .containsEntry("error_message", "out of heap in midend");
        assertThat(store.api()
                        .compile("emit=ll", Programs.programs(1, 3))
                        .counts()
                        .succeeded())
                .isOne();
    }
}
