package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.cluster.Deployment;
import dev.irmill.it.cluster.FaultRun;
import dev.irmill.it.cluster.Node;
import dev.irmill.it.cluster.PgBouncer;
import dev.irmill.it.cluster.Topology;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Browser;
import dev.irmill.it.support.FakeLlvm;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SlowReplay;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.net.Socket;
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
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.springframework.util.FileSystemUtils;

/**
 * The services as separate processes, started as Compose would start them, but with two stores and, if it is installed,
 * PgBouncer. Their logs stay in target/cluster.
 */
class ClusterIT {
    private static final String FAKE = "toolchain=fake&emit=ll&cache=false";

    private static Deployment system;
    private static Node midend;

    @BeforeAll
    static void start() throws IOException {
        Path folder = Path.of("target", "cluster");
        FileSystemUtils.deleteRecursively(folder);
        FakeLlvm fake = FakeLlvm.in(folder.resolve("fake"));
        Topology topology = new Topology(1, PgBouncer.isInstalled(), false);
        system = new Deployment(
                folder, topology, Map.of("IRMILL_TOOLCHAINS_FAKE", fake.folder().toString()));
        midend = system.midends().get(0);
    }

    @BeforeEach
    void awaitHealth() {
        system.awaitHealth();
    }

    @AfterAll
    static void stop() {
        if (system != null) {
            system.close();
        }
    }

    @Test
    void everyModuleEndsOnceWithTheBytesOfLocalWhateverIsKilled() throws Exception {
        List<String> faults = new ArrayList<>();

        FaultRun run = new FaultRun(system, 500);

        int ended = run.run(run.victims(), faults::add);

        assertThat(ended).isGreaterThanOrEqualTo(500);
        assertThat(faults).hasSize(run.victims() + 1);
    }

    @Test
    void workGoesOnWhenANewClusterTakesTheBrokersPlace() throws IOException {
        Map<String, byte[]> modules = Programs.programs(5, 3);
        long id = strandOnTheBus(modules);

        system.cluster().brokers().chooseId();
        system.cluster().brokers().loseAllData();
        system.x86().start();

        Local.assertSameAsLocal(system.api(), system.api().awaitEnd(id), modules);
    }

    /** The cluster has the same id as before, and by then a worker has made the topics again. */
    @Test
    void aStoreThatStartsSeesThatTheBrokerLostItsDataMeanwhile() throws IOException {
        Map<String, byte[]> modules = Programs.programs(5, 3);
        long id = strandOnTheBus(modules);
        system.stores().forEach(Node::kill);

        system.cluster().brokers().loseAllData();
        system.x86().start();
        system.x86().awaitHealth();
        for (Node store : system.stores()) {
            store.start();
        }

        Local.assertSameAsLocal(system.api(), system.api().awaitEnd(id), modules);
    }

    /** Submits a batch, and returns when all of it waits for the back end, which is killed for that. */
    private static long strandOnTheBus(Map<String, byte[]> modules) {
        system.x86().kill();
        double optimized = optimized();
        long id = system.api().submit("", modules).id();
        Api.eventually().until(() -> optimized() >= optimized + modules.size());
        Api.eventually().until(() -> system.api().metric("irmill_stage_backlog{stage=\"midend\"}") == 0);
        return id;
    }

    private static double optimized() {
        return system.midends().stream()
                .mapToDouble(node -> node.api().metric("irmill_stage_duration_seconds_count"))
                .sum();
    }

    @Test
    void aModuleThatKillsItsWorkerFailsAlone() throws IOException {
        Map<String, byte[]> modules = new TreeMap<>();
        IntStream.range(0, 30)
                .forEach(i -> modules.put(i + ".ll", Programs.bytes(i == 3 ? "murder\n" : "; " + i + "\n")));
        long id = system.api().submit(FAKE, modules).id();

        Batch batch = Api.eventually()
                .until(
                        () -> {
                            midend.restartIfDead();
                            return system.api().batch(id);
                        },
                        now -> now.counts().pending() == 0);

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(30, 0, 29, 1, 0, 0));
        assertThat(system.cluster().jdbc().queryForMap("SELECT * FROM module WHERE batch_id = ? AND name = '3.ll'", id))
                .containsEntry("error_kind", "internal-error");
        assertThat(new String(system.api().artifacts(id, "").get("0.ll"), StandardCharsets.UTF_8))
                .as("the worker's token, as the toolchain saw it")
                .contains("token ''");
    }

    @Test
    void eachStoreGetsReplaysAndAssemblyFromTheWorkers() {
        long batch = system.api().compile("", Programs.programs(1, 2)).id();

        for (Node store : system.stores()) {
            String module = "/api/v1/modules/" + SlowReplay.moduleOf(store.api(), batch);
            assertThat(Api.text(store.api().get(module + "/replay?function=mix1")))
                    .contains("\"matchesLog\":true", "\"buildChanged\":false", "\"pass\":\"sroa\"");
            assertThat(Api.text(store.api().get(module + "/function?name=mix1")))
                    .contains("alloca", "imul", "\"notes\":[]");
        }
    }

    @Test
    void aJobOutlivesItsWorkerButNotTheStoreThatWaits(@TempDir Path folder) throws IOException {
        Node store = system.stores().get(1);
        SlowReplay replay = SlowReplay.prepare(store.api(), folder);
        try (Socket unused = replay.request()) {
            replay.awaitProgram();
            midend.kill();
            midend.start();
            ProcessHandle again = replay.awaitProgram();

            store.kill();

            Api.eventually().until(() -> !again.isAlive());
            assertThat(midend.api().metric(SlowReplay.CANCELLED)).isOne();
        } finally {
            store.restartIfDead();
        }
    }

    @Test
    void sigtermLetsAWorkerFinishWhatItHolds(@TempDir Path folder) throws IOException {
        Path started = folder.resolve("started");
        long id = system.api()
                .submit(FAKE, Map.of("a.ll", Programs.bytes("nap " + started + "\n")))
                .id();
        Api.eventually().until(() -> Files.exists(started));

        midend.terminate();

        // No other worker has the toolchain.
        assertThat(system.api().awaitEnd(id).counts().succeeded()).isOne();
        midend.start();
    }

    @Test
    void theTokenGuardsAllButHealth() {
        for (Api guarded : List.of(system.api(), midend.api())) {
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
    void aBrowserSignsInAndOutEvenWithCredentialsInTheAddress() {
        try (Browser browser = Browser.start()) {
            browser.open("http://someone:guess@" + system.api().server().getAuthority() + "/#search");
            browser.field("token").sendKeys("wrong", Keys.ENTER);
            browser.await("That is not this server");
            browser.field("token").clear();
            browser.field("token").sendKeys(Cluster.TOKEN, Keys.ENTER);

            assertThat(browser.await("Newest first")).contains("Search");
            assertThat(browser.driver().manage().getCookies()).singleElement().satisfies(cookie -> {
                assertThat(cookie.isHttpOnly()).isTrue();
                assertThat(cookie.getValue()).doesNotContain(Cluster.TOKEN);
                Api stranger = new Api(system.api().server(), "");
                assertThat(stranger.send(stranger.request("/api/v1/batches").header("Cookie", cookie.getName() + "=0"))
                                .statusCode())
                        .isEqualTo(401);
            });

            browser.driver()
                    .findElement(By.cssSelector("#sign-out:not([hidden])"))
                    .click();
            browser.await("This server needs its token");
            browser.forgiveFailedRequests();
        }
    }

    @Test
    void theTokenAlsoServesAsAPasswordButOnlyForOurOwnPages() {
        Api browser = new Api(system.api().server(), "");
        String basic = "Basic " + Base64.getEncoder().encodeToString(Programs.bytes("anyone:" + Cluster.TOKEN));
        var request = browser.request("/actuator/prometheus").header("Authorization", basic);

        assertThat(browser.send(request).statusCode()).isEqualTo(200);
        assertThat(browser.send(request.header("Origin", "http://site.example")).statusCode())
                .isEqualTo(403);
    }
}
