package dev.irmill.it.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.history.Cli;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.it.support.TrapStage;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing partial passes for whole, and a download destroys nothing. */
@ExtendWith(SharedSystem.Resolver.class)
class WholenessIT {
    private static final String BATCHES = "/api/v1/batches";
    private static final String LAST_CHUNK = "\r\n0\r\n\r\n";

    private final SharedSystem system;
    private final Api api;
    private final Cli cli;

    @TempDir
    Path folder;

    WholenessIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
        this.cli = new Cli(api);
    }

    @ParameterizedTest
    @CsvSource({"/batches/%d/artifacts?emit=source, 1", "/export?rows=modules&batch=%d, 900"})
    void aDownloadWhoseBatchIsDeletedIsBrokenOff(String route, int nameLength) throws IOException {
        long id = api.compile("emit=ll", Map.of("a.ll", Programs.bytes(";".repeat(500))))
                .id();
        // More than the sockets hold, so that the server is still at it when the batch goes.
        system.jdbc().update("""
                INSERT INTO module (batch_id, name, source, source_size, weight, state)
                SELECT batch_id, repeat('n', ?) || number, source, source_size, weight, 'cancelled'
                FROM module, generate_series(1, 8000) AS number WHERE batch_id = ?""", nameLength, id);
        String request = "GET /api/v1" + route.formatted(id);
        try (Wire whole = Wire.open(api, request, "Connection: close")) {
            assertThat(whole.rest().endsWith(LAST_CHUNK)).isTrue();
        }

        try (Wire wire = Wire.open(api, request, "Connection: close")) {
            assertThat(wire.status()).isEqualTo("HTTP/1.1 200");
            assertThat(api.send(api.request(BATCHES + "/" + id).DELETE()).statusCode())
                    .isEqualTo(204);

            assertThat(wire.rest().endsWith(LAST_CHUNK)).isFalse();
        }
    }

    @Test
    void aRunningBatchHasNoArchiveYet() throws Exception {
        long id;
        try (AutoCloseable unused = system.traps().hold()) {
            id = api.submit(TrapStage.QUERY, Map.of("a.ll", Programs.bytes("hold")))
                    .id();

            assertThat(api.get(BATCHES + "/" + id + "/artifacts").statusCode()).isEqualTo(409);
            assertThat(api.artifacts(id, "source")).containsOnlyKeys("a.source");
        }
        api.awaitEnd(id);
        assertThat(api.artifacts(id, "")).containsOnlyKeys("a.ll");
    }

    @Test
    void aKeyThatIsUsedForAnotherRequestGets422() {
        String key = UUID.randomUUID().toString();
        Map<String, byte[]> modules = Programs.programs(2, 1);
        Map<String, byte[]> changed = new HashMap<>(modules);
        changed.put("m1.ll", Programs.program(Programs.newSeed(), 1));
        byte[] body = Api.tar(modules);
        long id = Api.batchOf(post("", body, key), 202).id();

        assertThat(Api.text(post("", Api.tar(changed), key))).contains("422", "other files");
        assertThat(Api.text(post("", Api.tar(Map.of("m0.ll", modules.get("m0.ll"))), key)))
                .contains("422", "other files");
        assertThat(Api.text(post("opt=0", body, key))).contains("422", "other options");
        assertThat(Api.text(post("label=x", body, key))).contains("422", "another label");
        byte[] padded = Arrays.copyOf(body, body.length + 1024);
        assertThat(Api.batchOf(post("opt=2", padded, key), 202).id()).isEqualTo(id);
    }

    private HttpResponse<byte[]> post(String query, byte[] body, String key) {
        return api.send(api.post(BATCHES + "?" + query, body).header("Idempotency-Key", key));
    }

    @Test
    void anArchiveCutAtAnEntrysEdgeMakesNoBatch() {
        byte[] whole = Api.tar(Map.of("a.ll", Programs.bytes("; a"), "b.ll", Programs.bytes("; b")));

        HttpResponse<byte[]> response = api.send(api.post(BATCHES, Arrays.copyOf(whole, 1024)));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(Api.text(response)).contains("cut short");
    }

    @Test
    void aDownloadIntoTheSourcesLeavesThemAlone() throws IOException {
        Path sources = Files.createDirectory(folder.resolve("src"));
        Path good = Files.write(sources.resolve("good.ll"), Programs.program(Programs.newSeed(), 1));
        Path bad = Files.writeString(sources.resolve("bad.ll"), "broken");
        Path printed = sources.resolve("printed.ll");
        cli.run("opt", good, "-o", printed).exited(0);
        Map<Path, String> before =
                Map.of(good, Files.readString(good), bad, Files.readString(bad), printed, Files.readString(printed));
        String label = UUID.randomUUID().toString();
        cli.run("compile", sources, "--label", label, "--out", folder.resolve("out"))
                .exited(1);

        Cli.Result refused = cli.run("download", label, "--out", sources, "--emit", "ll");
        cli.run("download", label, "--out", sources, "--emit", "obj,source").exited(1);

        assertThat(refused.exited(2).err()).contains("will not overwrite", "1 other file");
        before.forEach((file, text) -> assertThat(file).hasContent(text));
        assertThat(sources.resolve("bad.source")).hasContent("broken");
        assertThat(sources.resolve("good.o")).exists();
    }

    @Test
    void aDownloadKeepsItsBatchsArtifactsAndRemovesOlderOnes() throws IOException {
        Path source = Files.write(folder.resolve("a.ll"), Programs.program(Programs.newSeed(), 1));
        Path out = folder.resolve("out");
        String label = UUID.randomUUID().toString();
        cli.run("compile", source, "--label", label, "--emit", "obj,asm", "--out", out)
                .exited(0);

        cli.run("download", label, "--emit", "ll", "--out", out).exited(0);
        assertThat(out.toFile().list()).containsExactlyInAnyOrder("a.o", "a.s", "a.ll");

        Files.write(source, Programs.program(Programs.newSeed(), 1));
        cli.run("compile", source, "--out", out).exited(0);
        assertThat(out.toFile().list()).containsExactly("a.o");
    }
}
