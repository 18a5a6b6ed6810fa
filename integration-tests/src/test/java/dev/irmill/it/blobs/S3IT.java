package dev.irmill.it.blobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.cli.embedded.Postgres;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.S3Server;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.BucketException;
import dev.irmill.pipeline.blob.Claims;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.blob.Holder;
import dev.irmill.pipeline.blob.PostgresBlobStore;
import dev.irmill.pipeline.blob.S3BlobStore;
import dev.irmill.pipeline.blob.S3Properties;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.health.contributor.Status;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The blob store on a real S3 server and a real database. Each test ends by releasing all, which must leave nothing. */
class S3IT {
    private static S3Server server;
    private static Postgres postgres;
    private static HikariDataSource database;

    private final JdbcTemplate jdbc = new JdbcTemplate(database);
    private final TransactionTemplate transaction = new TransactionTemplate(new JdbcTransactionManager(database));
    private final Claims claims = new Claims(jdbc, transaction);
    private final String prefix = UUID.randomUUID() + "/";
    private final S3BlobStore store = new S3BlobStore(jdbc, transaction, server.properties(prefix));
    private final Random random = new Random(1);

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = new S3Server(folder.resolve("s3"));
        int port = Ports.free(1)[0];
        postgres = Postgres.start(folder.resolve("postgres"), port);
        database = new HikariDataSource();
        database.setJdbcUrl(Postgres.url(port));
        database.setUsername(Postgres.USER);
        database.setPassword(Postgres.password(folder.resolve("postgres")));
        Flyway.configure().dataSource(database).load().migrate();
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part : new AutoCloseable[] {database, postgres, server}) {
            if (part != null) {
                part.close();
            }
        }
    }

    @AfterEach
    void releasingAllLeavesNothing() {
        Books.assertBalanced(jdbc);
        jdbc.queryForList("SELECT id FROM claim", Long.class).forEach(claims::release);
        jdbc.update("UPDATE pack_review SET due_at = now()");
        reclaim();
        store.close();

        assertThat(server.objects(prefix)).isEmpty();
        for (String table : List.of("blob", "blob_chunk", "pack_review")) {
            assertThat(jdbc.queryForList("SELECT 1 FROM " + table)).as(table).isEmpty();
        }
    }

    @Test
    void smallBlobsShareAnObjectAndLargeOnesHaveTheirOwn() {
        List<Blob> small = List.of(noise(0), noise(1), noise(5_000), noise(1 << 20), noise((1 << 20) + 1));
        Blob large = noise(9 << 20);
        store.put(batch(1), small);
        store.put(batch(1), List.of(large));

        assertThat(server.objects(prefix)).hasSize(2);
        assertThat(jdbc.queryForList("SELECT 1 FROM blob WHERE data IS NOT NULL"))
                .isEmpty();
        assertHas(store, small);
        assertHas(store, List.of(small.get(1), large, small.get(3)));
        assertThat(store.get(List.of(noise(10).hash()))).isEmpty();
    }

    @Test
    void whatTheDatabaseHoldsStaysThereAndStaysWhole() {
        BlobStore before = new PostgresBlobStore(jdbc, transaction);
        List<Blob> old = List.of(noise(100), noise(3 << 20));
        before.put(batch(1), old);
        Blob fresh = noise(100);

        store.put(batch(2), List.of(old.get(0), old.get(1), fresh));
        release(1);

        assertThat(storedBytes()).isEqualTo(fresh.compressedSize());
        assertHas(store, List.of(old.get(0), old.get(1), fresh));
        assertThatThrownBy(() -> before.get(List.of(fresh.hash())))
                .isInstanceOf(BucketException.class)
                .hasMessageContaining("irmill.blobs.s3.bucket is not set");
    }

    @Test
    void aDeletedBlobsBytesLeaveTheObjectThatItShared() {
        List<Blob> blobs = List.of(noise(1_000), noise(2_000), noise(3_000));
        store.put(batch(1), blobs);
        store.put(batch(2), List.of(blobs.get(1)));

        release(1);
        reclaim();

        assertThat(storedBytes()).isEqualTo(blobs.get(1).compressedSize());
        assertHas(store, List.of(blobs.get(1)));
    }

    @Test
    void anObjectWhoseWriterDiedIsDeletedButNotWhileItMayLive() {
        jdbc.execute("ALTER TABLE claim ADD CONSTRAINT dies CHECK (false)");
        assertThatThrownBy(() -> store.put(batch(1), List.of(noise(100)))).isInstanceOf(DataAccessException.class);
        jdbc.execute("ALTER TABLE claim DROP CONSTRAINT dies");

        reclaim();

        assertThat(server.objects(prefix)).hasSize(1);
    }

    @Test
    void aWrongKeyShowsInHealthAndStoresNothing() {
        S3Properties right = server.properties(prefix);
        S3Properties wrong = new S3Properties(
                right.endpoint(), right.bucket(), right.accessKey(), "wrong", right.region(), prefix, true);
        try (S3BlobStore refused = new S3BlobStore(jdbc, transaction, wrong)) {
            assertThat(refused.health().getStatus()).isEqualTo(Status.DOWN);
            assertThatThrownBy(() -> refused.put(batch(1), List.of(noise(100))))
                    .isInstanceOf(BucketException.class)
                    .hasMessageContaining("403");
        }
        assertThat(store.health().getStatus()).isEqualTo(Status.UP);
    }

    @Test
    void settingsThatAreHalfGivenAreRefused() {
        assertThatThrownBy(() -> new S3Properties(null, "irmill", "", "", "us-east-1", "", true))
                .hasMessageContaining("needs all of endpoint, bucket, access-key and secret-key");
    }

    @Test
    void anOutageIsAFaultAndNeverAMissingBlob() throws IOException {
        List<Blob> blobs = List.of(noise(50_000));
        store.put(batch(1), blobs);

        server.kill();
        try {
            assertThat(store.health().getStatus()).isEqualTo(Status.DOWN);
            assertThatThrownBy(() -> assertHas(store, blobs)).isInstanceOf(BucketException.class);
        } finally {
            server.start();
        }
        Api.eventually().untilAsserted(() -> assertHas(store, blobs));
    }

    @Test
    void writersReadersAndJanitorsThatRaceLoseNothing() throws Exception {
        List<Blob> pool = IntStream.range(0, 12).mapToObj(i -> noise(500)).toList();
        List<Callable<Void>> racers = new ArrayList<>();
        for (int id = 1; id <= 4; id++) {
            int racer = id;
            racers.add(() -> {
                Random own = new Random(racer);
                for (int round = 0; round < 25; round++) {
                    List<Blob> some =
                            pool.stream().filter(blob -> own.nextInt(3) == 0).toList();
                    store.put(batch(racer), some);
                    assertHas(store, some);
                    store.reclaimSome();
                    assertHas(store, some);
                    release(racer);
                }
                return null;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Void> racer : threads.invokeAll(racers)) {
                racer.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    private static void assertHas(BlobStore store, List<Blob> blobs) {
        Map<Hash, Blob> found = store.get(blobs.stream().map(Blob::hash).toList());
        assertThat(found.values().stream().map(blob -> Hash.of(blob.bytes())))
                .containsExactlyInAnyOrderElementsOf(
                        blobs.stream().map(Blob::hash).toList());
    }

    private Blob noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Blob.of(bytes);
    }

    private static Holder batch(long id) {
        return new Holder.Batch(id);
    }

    private void release(long batch) {
        jdbc.queryForList("SELECT id FROM claim WHERE batch_id = ?", Long.class, batch)
                .forEach(claims::release);
    }

    private void reclaim() {
        while (store.reclaimSome()) {
            Books.assertBalanced(jdbc);
        }
    }

    private long storedBytes() {
        return server.objects(prefix).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
