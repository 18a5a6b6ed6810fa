package dev.irmill.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.pipeline.api.Batch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.json.JsonMapper;

/** The REST API as any HTTP client sees it. */
public record Api(URI server, String token) {
    /** Only a hang takes so long, even on a machine that is busy with much else. */
    public static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .ignoreExceptions();
    }

    public HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(server.resolve(path)).timeout(PATIENCE);
        return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
    }

    public HttpResponse<byte[]> send(HttpRequest.Builder request) {
        try {
            return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public HttpResponse<byte[]> get(String path) {
        return send(request(path));
    }

    /** Posts with the content type that curl gives any body. */
    public HttpRequest.Builder post(String path, byte[] body) {
        return request(path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }

    public Batch submit(String query, Map<String, byte[]> modules) {
        return batchOf(send(post("/api/v1/batches?" + query, tar(modules))), 202);
    }

    public Batch compile(String query, Map<String, byte[]> modules) {
        return awaitEnd(submit(query, modules).id());
    }

    public Batch batch(long id) {
        return batchOf(get("/api/v1/batches/" + id), 200);
    }

    public Batch awaitEnd(long id) {
        return awaitEnd(id, PATIENCE);
    }

    public Batch awaitEnd(long id, Duration patience) {
        return eventually()
                .atMost(patience)
                .until(
                        () -> batchOf(get("/api/v1/batches/" + id + "?wait=10"), 200),
                        batch -> !batch.state().equals(Batch.RUNNING));
    }

    public static Batch batchOf(HttpResponse<byte[]> response, int status) {
        if (response.statusCode() != status) {
            throw new IllegalStateException("status " + response.statusCode() + ": " + text(response));
        }
        return JsonMapper.shared().readValue(response.body(), Batch.class);
    }

    public static String text(HttpResponse<byte[]> response) {
        return new String(response.body(), StandardCharsets.UTF_8);
    }

    /** The files of the batch's archive, by path. */
    public Map<String, byte[]> artifacts(long id, String emit) {
        HttpResponse<byte[]> response = get("/api/v1/batches/" + id + "/artifacts?emit=" + emit);
        assertThat(response.statusCode()).isEqualTo(200);
        Map<String, byte[]> files = new TreeMap<>();
        try (TarArchiveInputStream tar =
                new TarArchiveInputStream(new ByteArrayInputStream(response.body()), "UTF-8")) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                assertThat(files.put(entry.getName(), tar.readAllBytes()))
                        .as("an earlier %s", entry.getName())
                        .isNull();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    public static byte[] tar(Map<String, byte[]> files) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, "UTF-8")) {
            for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
                entry.setSize(file.getValue().length);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** The sum of the Prometheus series whose lines start so. */
    public double metric(String prefix) {
        return text(get("/actuator/prometheus"))
                .lines()
                .filter(line -> line.startsWith(prefix))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
