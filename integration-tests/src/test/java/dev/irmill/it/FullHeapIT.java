package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.cluster.Node;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

/** A worker's heap fills up for real. The logs stay in target/full-heap. */
class FullHeapIT {
    private static final String HEAP = "128m";

    /** Too many for that heap, yet too few for the worker to refuse the module by its size. */
    private static final int FUNCTIONS = 36_000;

    @Test
    void aModuleThatFillsTheHeapFailsAlone() throws IOException {
        Path folder = Path.of("target", "full-heap");
        FileSystemUtils.deleteRecursively(folder);
        Map<String, byte[]> modules = Programs.programs(20, 3);
        modules.put("large.ll", Programs.program(Programs.newSeed(), FUNCTIONS));

        try (Cluster cluster = new Cluster(folder)) {
            Node store = cluster.start(Cluster.STORE, List.of(), Cluster.QUICK_JVM, Map.of());
            Node frontend = cluster.start("frontend-svc", List.of(), Cluster.QUICK_JVM, Map.of());
            Node midend = cluster.start(Cluster.MIDEND, List.of(), Cluster.throughputJvm(HEAP), Map.of());
            List.of(store, frontend, midend).forEach(Node::awaitHealth);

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
}
