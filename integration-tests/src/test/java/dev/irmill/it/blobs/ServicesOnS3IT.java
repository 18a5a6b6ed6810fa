package dev.irmill.it.blobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.cluster.Node;
import dev.irmill.it.cluster.PgBouncer;
import dev.irmill.it.cluster.Topology;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.S3Server;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

/** Services in processes of their own, which hand modules over through a bucket, with PgBouncer before the database. */
class ServicesOnS3IT {
    private static final String NEITHER_SOURCE_NOR_ARTIFACT = """
            (SELECT hash FROM blob EXCEPT SELECT source FROM module
             EXCEPT SELECT unnest(ARRAY[ll, log]) FROM stage_result) AS rest""";

    @Test
    void aBatchLivesAndDiesInTheBucket(@TempDir Path folder) throws IOException {
        try (S3Server s3 = new S3Server(folder.resolve("s3"));
                Cluster cluster = new Cluster(folder, new Topology(1, PgBouncer.isInstalled(), false), Map.of())) {
            Node store = cluster.start(Cluster.STORE, List.of(), Cluster.QUICK_JVM, s3.environment());
            cluster.start("frontend-svc", List.of(), Cluster.QUICK_JVM, s3.environment());
            store.awaitHealth();
            Api api = store.api();
            JdbcTemplate jdbc = cluster.jdbc();
            Map<String, byte[]> modules = Programs.programs(5, 3);

            long id = api.submit("emit=ll", modules).id();
            Api.eventually().until(() -> count(jdbc, "blob") == 2 * modules.size());
            cluster.start(Cluster.MIDEND, List.of(), Cluster.QUICK_JVM, s3.environment());
            Batch batch = api.awaitEnd(id);

            Local.assertSameAsLocal(api, batch, modules);
            Api.eventually().until(() -> count(jdbc, "claim WHERE modules IS NOT NULL") == 0);
            assertThat(count(jdbc, NEITHER_SOURCE_NOR_ARTIFACT))
                    .as("hand-overs")
                    .isZero();
            assertThat(count(jdbc, "blob WHERE pack IS NULL")).isZero();
            assertThat(s3.objects("irmill/")).isNotEmpty();

            Batch heir = api.compile("emit=ll", Map.of("m0.ll", modules.get("m0.ll")));
            api.send(api.request("/api/v1/batches/" + id).DELETE());
            Api.eventually().until(() -> count(jdbc, "deleted_batch") == 0 && count(jdbc, "pack_review") == 0);
            assertThat(heir.counts().cached()).isOne();
            Local.assertSameAsLocal(api, heir, Map.of("m0.ll", modules.get("m0.ll")));

            api.send(api.request("/api/v1/batches/" + heir.id()).DELETE());
            Api.eventually().until(() -> s3.objects("irmill/").isEmpty());

            s3.kill();
            assertThat(api.get("/actuator/health").statusCode()).isEqualTo(503);
            assertThat(Api.text(api.send(api.post("/api/v1/batches", Api.tar(modules)))))
                    .contains("the bucket is away");
        }
    }

    private static int count(JdbcTemplate jdbc, String rows) {
        return jdbc.queryForObject("SELECT count(*) FROM " + rows, Integer.class);
    }
}
