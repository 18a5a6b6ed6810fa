package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.cluster.Node;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.FakeLlvm;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** The only worker stands still, so no other takes its module over. The logs stay in target/frozen-worker. */
class FrozenWorkerIT {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(8);

    /** Also past the time at which a worker gives up a stage that ignores the limit. */
    private static final Duration FREEZE = TIME_LIMIT.plusSeconds(14);

    @Test
    void aFreezeDoesNotCountAgainstAModulesTime(@TempDir Path signals) throws Exception {
        Path folder = Path.of("target", "frozen-worker");
        FileSystemUtils.deleteRecursively(folder);
        Map<String, String> settings = Map.of(
                "IRMILL_TOOLCHAINS_FAKE",
                FakeLlvm.in(folder.resolve("fake")).folder().toString(),
                "IRMILL_LIMITS_TIMEOUT_SECONDS",
                Long.toString(TIME_LIMIT.toSeconds()));

        try (Cluster cluster = new Cluster(folder)) {
            Node store = cluster.start(Cluster.STORE, List.of(), Cluster.QUICK_JVM, Map.of());
            Node midend = cluster.start(Cluster.MIDEND, List.of(), Cluster.QUICK_JVM, settings);
            List.of(store, midend).forEach(Node::awaitHealth);
            Map<String, byte[]> module = Map.of("a.ll", Programs.bytes("await " + signals + "\n"));
            long id = store.api().submit("toolchain=fake&emit=ll", module).id();
            Api.eventually().until(() -> Files.exists(signals.resolve("started")));

            midend.freeze(FREEZE);
            Files.createFile(signals.resolve("go"));

            assertThat(store.api().awaitEnd(id).counts()).isEqualTo(new Batch.Counts(1, 0, 1, 0, 0, 0));
        }
    }
}
