package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.pipeline.api.Batch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Submitting batches, and what comes of good and bad ones. */
@ExtendWith(SharedSystem.Resolver.class)
class BatchIT {
    private static final String BATCHES = "/api/v1/batches";

    private final SharedSystem system;
    private final Api api;

    BatchIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
    }

    @Test
    void smallLargeAndGpuModulesGiveTheBytesOfLocal() {
        Map<String, byte[]> modules = Programs.programs(150, 2);
        modules.put("größe/large.ll", Programs.program(Programs.newSeed(), 1_700));
        modules.put("kernel.ll", Programs.kernel(Programs.newSeed()));

        Batch batch = api.compile("emit=obj,asm,ll,log", modules);

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(152, 0, 152, 0, 0, 0));
        Local.assertSameAsLocal(api, batch, modules);
        Object large = system.module(batch.id(), "größe/large.ll").get("id");
        assertThat(api.get("/api/v1/modules/" + large + "/artifacts/source").body())
                .isEqualTo(modules.get("größe/large.ll"));
    }

    @Test
    void aBadModuleFailsAloneWithItsCause() {
        Map<String, byte[]> modules = Programs.programs(1, 1);
        modules.put("syntax.ll", Programs.bytes("define i32 @f() {\n  ret i32 oops\n}\n"));
        modules.put("empty.ll", new byte[0]);
        modules.put("binary.ll", new byte[] {0x7F, 'E', 'L', 'F', 0, 0, 1, (byte) 0xFF});
        modules.put("triple.ll", Programs.bytes("target triple = \"riscv64-unknown-elf\"\n"));
        modules.put("huge.ll", new byte[SharedSystem.MAX_MODULE_BYTES + 1]);

        Batch batch = api.compile("", modules);

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(6, 0, 1, 5, 0, 0));
        assertThat(api.artifacts(batch.id(), "obj,ll")).containsOnlyKeys("m0.o", "m0.ll");
        assertThat(system.module(batch.id(), "syntax.ll"))
                .containsEntry("error_kind", "invalid-input")
                .containsEntry("error_line", 2)
                .containsEntry("error_column", 11);
        assertThat(system.module(batch.id(), "empty.ll")).containsEntry("error_kind", "invalid-input");
        assertThat(system.module(batch.id(), "binary.ll")).containsEntry("error_kind", "invalid-input");
        assertThat(system.module(batch.id(), "triple.ll")).containsEntry("error_kind", "unsupported");
        assertThat(system.module(batch.id(), "huge.ll")).containsEntry("error_kind", "limit");
    }

    @Test
    void irOfAnyTripleCanBeEmitted() {
        Map<String, byte[]> module = Map.of("a.ll", Programs.bytes("target triple = \"aarch64-linux-gnu\"\n"));

        Local.assertSameAsLocal(api, api.compile("emit=ll", module), module);
        // The mid-end's result is now in the cache, and still has no back end.
        assertThat(api.compile("emit=obj", module).counts()).isEqualTo(new Batch.Counts(1, 0, 0, 1, 0, 0));
    }

    @Test
    void theLongestPassListFitsInARequest() {
        String passes = "aggressive-instcombine%2C".repeat(1_000);

        Batch batch = api.compile("emit=ll&passes=" + passes, Programs.programs(1, 1));

        assertThat(batch.counts().succeeded()).isOne();
    }

    @Test
    void aSingleModuleIsNamedByAParameter() {
        byte[] source = Programs.program(Programs.newSeed(), 1);

        HttpResponse<byte[]> response = api.send(api.post(BATCHES + "?name=lib/one.ll&label=a%20%3Cb%3E", source));

        Batch batch = api.awaitEnd(Api.batchOf(response, 202).id());
        assertThat(response.headers().firstValue("Location")).contains(BATCHES + "/" + batch.id());
        assertThat(batch.label()).isEqualTo("a <b>");
        assertThat(api.artifacts(batch.id(), "")).containsOnlyKeys("lib/one.o");
    }

    @Test
    void aRepeatedIdempotencyKeyGivesTheSameBatch() {
        HttpRequest.Builder request = api.post(BATCHES, Programs.program(Programs.newSeed(), 1))
                .header("Idempotency-Key", UUID.randomUUID().toString());

        Set<Long> ids = IntStream.range(0, 4)
                .parallel()
                .mapToObj(unused -> Api.batchOf(api.send(request), 202).id())
                .collect(Collectors.toSet());

        assertThat(ids).hasSize(1);
        assertThat(api.awaitEnd(ids.iterator().next()).counts().succeeded()).isOne();
    }

    @ParameterizedTest
    @CsvSource({
        "opt=4, level",
        "passes=nonesuch, nonesuch",
        "emit=exe, exe",
        "target=sparc, sparc",
        "mcpu=-load, processor",
        "toolchain=absent, no worker has",
        "toolchain=trap&passes=a%3C/etc/x%3E, pass list",
        "label=a%00b, control"
    })
    void badOptionsAreRefusedAtOnce(String query, String cause) {
        HttpResponse<byte[]> response = api.send(api.post(BATCHES + "?" + query, Programs.program(1, 1)));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(Api.text(response)).contains(cause);
    }

    @Test
    void anUploadPastTheLimitGets413WhetherOrNotItSaysItsLength() {
        byte[] body = Api.tar(Map.of("notes.txt", new byte[SharedSystem.MAX_UPLOAD_BYTES]));
        HttpRequest.BodyPublisher chunked =
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body));

        assertThat(api.send(api.post(BATCHES, body)).statusCode()).isEqualTo(413);
        assertThat(api.send(api.request(BATCHES).POST(chunked)).statusCode()).isEqualTo(413);
    }

    @Test
    void anUploadThatBreaksOffLeavesNoBatch() throws IOException {
        byte[] archive = Api.tar(Programs.programs(100, 2));
        String head =
                "POST " + BATCHES + "?label=broken HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + archive.length;

        try (Socket socket = new Socket(api.server().getHost(), api.server().getPort())) {
            socket.getOutputStream().write(Programs.bytes(head + "\r\n\r\n"));
            socket.getOutputStream().write(archive, 0, archive.length / 2);
            socket.shutdownOutput();

            assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("HTTP/1.1 400");
        }

        assertThat(count("batch WHERE label = 'broken'")).isZero();
    }

    @Test
    void foreignOriginsAndHostsAreRefused() throws IOException {
        String own = api.server().toString();
        assertThat(api.send(api.request("/actuator/prometheus").header("Origin", own))
                        .statusCode())
                .isEqualTo(200);
        for (String origin : List.of("http://site.example", "null", "http://127.0.0.1:1")) {
            assertThat(api.send(api.post(BATCHES, Programs.program(1, 1)).header("Origin", origin))
                            .statusCode())
                    .isEqualTo(403);
        }
        assertThat(getAsTyped("/actuator/prometheus", "site.example")).startsWith("HTTP/1.1 403");
    }

    @ParameterizedTest
    @CsvSource({"grün, Invalid character", "%zz, percent-encoded", "%ff, UTF-8"})
    void aQueryThatCannotBeReadGetsProblemDetails(String value, String cause) throws IOException {
        assertThat(getAsTyped(BATCHES + "?label=" + value, "localhost"))
                .startsWith("HTTP/1.1 400")
                .contains("application/problem+json", cause);
    }

    @Test
    void aQueryPastTheLimitGetsProblemDetails() {
        assertThat(Api.text(api.get(BATCHES + "?label=" + "a".repeat(64 << 10))))
                .contains("\"status\":400", "too large");
    }

    @Test
    void aFaultOfTheServiceGetsProblemDetailsAndNotHalfAnAnswer() {
        long batch = api.compile("emit=ll", Map.of("a.ll", Programs.program(Programs.newSeed(), 1)))
                .id();
        Map<String, Object> module = system.module(batch, "a.ll");
        system.jdbc().update("UPDATE blob SET data = 'damaged' WHERE hash = ?", module.get("source"));

        var response = api.get("/api/v1/modules/" + module.get("id") + "/artifacts/source");

        assertThat(response.statusCode()).isEqualTo(500);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(Api.text(response)).contains("internal error");
    }

    @Test
    void angleBracketsNeedNoEncoding() throws IOException {
        assertThat(getAsTyped(BATCHES + "?label=default<O2>", "localhost")).startsWith("HTTP/1.1 200");
    }

    /** The whole answer to a request that Java's client would not send. */
    private String getAsTyped(String target, String host) throws IOException {
        try (Socket socket = new Socket(api.server().getHost(), api.server().getPort())) {
            socket.getOutputStream().write(Programs.bytes("GET " + target + " HTTP/1.0\r\nHost: " + host + "\r\n\r\n"));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Test
    void whatDoesNotExistGets404() {
        assertThat(api.get(BATCHES + "/999999").statusCode()).isEqualTo(404);
        assertThat(api.get(BATCHES + "/999999/artifacts").statusCode()).isEqualTo(404);
        assertThat(api.get("/api/v1/modules/999999999/artifacts/obj").statusCode())
                .isEqualTo(404);
        assertThat(api.send(api.post(BATCHES + "/999999/cancel", new byte[0])).statusCode())
                .isEqualTo(404);
    }

    private int count(String rows) {
        return system.jdbc().queryForObject("SELECT count(*) FROM " + rows, Integer.class);
    }
}
