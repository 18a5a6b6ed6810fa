package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.cluster.FaultRun;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.FakeLlvm;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** The services as separate processes, started as Compose would start them. Their logs stay in target/cluster. */
class ClusterIT {
    private static final String FAKE = "toolchain=fake&emit=ll&cache=false";

    private static FaultRun cluster;

    @BeforeAll
    static void start() throws IOException {
        Path folder = Path.of("target", "cluster");
        FileSystemUtils.deleteRecursively(folder);
        FakeLlvm fake = FakeLlvm.in(folder.resolve("fake"));
        cluster = new FaultRun(
                folder, Map.of("IRMILL_TOOLCHAINS_FAKE", fake.folder().toString()));
    }

    @BeforeEach
    void awaitHealth() {
        cluster.awaitHealth();
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void everyModuleEndsOnceWithTheBytesOfLocalWhateverIsKilled() throws Exception {
        List<String> faults = new ArrayList<>();

        cluster.run(500, FaultRun.VICTIMS, faults::add);

        assertThat(faults).hasSize(FaultRun.VICTIMS + 1);
    }

    @Test
    void aModuleThatKillsItsWorkerFailsAlone() throws IOException {
        Map<String, byte[]> modules = new TreeMap<>();
        IntStream.range(0, 30)
                .forEach(i -> modules.put(i + ".ll", Programs.bytes(i == 3 ? "murder\n" : "; " + i + "\n")));
        long id = cluster.api().submit(FAKE, modules).id();

        Batch batch = Api.eventually()
                .until(
                        () -> {
                            cluster.midend().restartIfDead();
                            return cluster.api().batch(id);
                        },
                        now -> now.counts().pending() == 0);

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(30, 0, 29, 1, 0, 0));
        assertThat(cluster.jdbc().queryForMap("SELECT * FROM module WHERE batch_id = ? AND name = '3.ll'", id))
                .containsEntry("error_kind", "internal-error");
        assertThat(new String(cluster.api().artifacts(id, "").get("0.ll"), StandardCharsets.UTF_8))
                .as("the worker's token, as the toolchain saw it")
                .contains("token ''");
    }

    @Test
    void sigtermLetsAWorkerFinishWhatItHolds(@TempDir Path folder) throws IOException {
        Path started = folder.resolve("started");
        long id = cluster.api()
                .submit(FAKE, Map.of("a.ll", Programs.bytes("nap " + started + "\n")))
                .id();
        Api.eventually().until(() -> Files.exists(started));

        cluster.midend().terminate();

        // No other worker has the toolchain.
        assertThat(cluster.api().awaitEnd(id).counts().succeeded()).isOne();
        cluster.midend().start();
    }

    @Test
    void theTokenGuardsAllButHealth() {
        for (Api guarded : List.of(cluster.api(), cluster.midend().api())) {
            for (String token : List.of("", "wrong", Cluster.TOKEN + "x")) {
                Api stranger = new Api(guarded.server(), token);
                for (String path : List.of("/", "/api/v1/batches", "/actuator/prometheus", "/actuator")) {
                    assertThat(stranger.get(path).statusCode()).as(path).isEqualTo(401);
                }
                assertThat(stranger.get("/actuator/health").statusCode()).isEqualTo(200);
            }
            assertThat(guarded.get("/actuator/prometheus").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void aBrowserGivesTheTokenAsItsPasswordAndOnlyForOurOwnPages() {
        Api browser = new Api(cluster.api().server(), "");
        String basic = "Basic " + Base64.getEncoder().encodeToString(Programs.bytes("anyone:" + Cluster.TOKEN));
        var request = browser.request("/actuator/prometheus").header("Authorization", basic);

        assertThat(browser.send(request).statusCode()).isEqualTo(200);
        assertThat(browser.send(request.header("Origin", "http://site.example")).statusCode())
                .isEqualTo(403);
    }
}
