package dev.irmill.cli.client;

import dev.irmill.cli.console.Refusal;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Talks to one service. It uses {@link HttpURLConnection}, which starts in a fraction of the time that the newer
 * client takes. An answer that refuses the request becomes a {@link Refusal} with the service's own words.
 */
public final class Client implements AutoCloseable {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int READ_MILLIS = 600_000;
    private static final int CHUNK_BYTES = 1 << 17;
    private static final int PAGE_SIZE = 1_000;

    /** Writes a request's body. */
    @FunctionalInterface
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    private final String base;
    private final @Nullable String token;
    private final Closeable onClose;

    Client(URI url, @Nullable String token, Closeable onClose) {
        this.base = url.toString().replaceFirst("/+$", "");
        this.token = token;
        this.onClose = onClose;
    }

    public boolean isOnThisMachine() throws UnknownHostException {
        return InetAddress.getByName(URI.create(base).getHost()).isLoopbackAddress();
    }

    public JsonNode get(Route route) throws IOException {
        return parse(download(route));
    }

    public InputStream download(Route route) throws IOException {
        return new FilterInputStream(answerTo(open("GET", route))) {
            /** To answer this, the JDK takes in all that has arrived, and copies what it holds for each chunk. */
            @Override
            public int available() {
                return 0;
            }
        };
    }

    public JsonNode post(Route route) throws IOException {
        return parse(answerTo(open("POST", route)));
    }

    public void delete(Route route) throws IOException {
        answerTo(open("DELETE", route)).close();
    }

    public JsonNode upload(Route route, Body body) throws IOException {
        HttpURLConnection request = open("POST", route);
        request.setRequestProperty("Content-Type", "application/octet-stream");
        request.setChunkedStreamingMode(CHUNK_BYTES);
        request.setDoOutput(true);
        try {
            // Not closed on failure: that would end the body in good order, and the service would take half a batch.
            OutputStream out = new BufferedOutputStream(request.getOutputStream(), CHUNK_BYTES);
            body.writeTo(out);
            out.close();
        } catch (IOException | RuntimeException e) {
            request.disconnect();
            throw new IOException("the upload to " + base + " broke off: " + e.getMessage(), e);
        }
        return parse(answerTo(request));
    }

    /** A list's first page, grown to that many items with those of the following pages. */
    public JsonNode list(Route route, int limit) throws IOException {
        ObjectNode whole = get(route.with("limit", Math.min(PAGE_SIZE, limit))).asObject();
        ArrayNode items = whole.withArrayProperty("items");
        while (whole.hasNonNull("next") && items.size() < limit) {
            int wanted = Math.min(PAGE_SIZE, limit - items.size());
            JsonNode page = get(route.with("limit", wanted).with("after", Json.text(whole, "next")));
            page.path("items").forEach(items::add);
            whole.put("next", Json.text(page, "next"));
        }
        return whole;
    }

    /** Every item of a list. */
    public JsonNode all(Route route) throws IOException {
        return list(route, Integer.MAX_VALUE).path("items");
    }

    /** The batch that a user named: by its number, or else the newest one with that label. */
    public long batchId(String name) throws IOException {
        if (name.matches("[0-9]{1,18}")) {
            return Long.parseLong(name);
        }
        JsonNode labelled = list(Route.to("/batches").with("label", name), 1).path("items");
        if (labelled.isEmpty() || name.isEmpty()) {
            throw new Refusal("no batch has the label '" + name + "'");
        }
        return labelled.path(0).path("id").asLong();
    }

    /** The batch's module with exactly that name. */
    public JsonNode module(long batch, String name) throws IOException {
        return all(Route.toBatch(batch, "/modules").with("module", name))
                .valueStream()
                .filter(module -> module.path("name").asString().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("batch " + batch + " has no module named " + name));
    }

    private HttpURLConnection open(String method, Route route) throws IOException {
        HttpURLConnection request =
                (HttpURLConnection) URI.create(base + route).toURL().openConnection();
        request.setRequestMethod(method);
        request.setConnectTimeout(CONNECT_MILLIS);
        request.setReadTimeout(READ_MILLIS);
        request.setInstanceFollowRedirects(false);
        request.setRequestProperty("Accept", "application/json, */*");
        if (token != null) {
            request.setRequestProperty("Authorization", "Bearer " + token.strip());
        }
        return request;
    }

    private InputStream answerTo(HttpURLConnection request) throws IOException {
        int status;
        try {
            status = request.getResponseCode();
        } catch (IOException e) {
            String reason = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
            throw new NoService("no service at " + base + ": " + reason, e);
        }
        if (status / 100 == 2) {
            return request.getInputStream();
        }
        String problem = problemOf(request, status);
        if (status >= HttpURLConnection.HTTP_BAD_GATEWAY) {
            throw new NoService(problem, null);
        }
        throw new Refusal(problem);
    }

    private String problemOf(HttpURLConnection request, int status) {
        String type = request.getContentType();
        InputStream body = request.getErrorStream();
        if (body != null && type != null && type.contains("json")) {
            String detail = Json.text(parse(body), "detail");
            if (detail != null) {
                return detail;
            }
        }
        return base + " answered with status " + status;
    }

    private JsonNode parse(InputStream body) {
        try {
            return Json.read(body);
        } catch (JacksonException e) {
            throw new Refusal(base + " did not answer as an irmill service does: " + e.getOriginalMessage(), e);
        }
    }

    /** Stops the embedded pipeline, if this client started it. */
    @Override
    public void close() throws IOException {
        onClose.close();
    }
}
