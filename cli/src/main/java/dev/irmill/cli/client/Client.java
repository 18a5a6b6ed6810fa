package dev.irmill.cli.client;

import dev.irmill.cli.console.Refusal;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.api.Page;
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
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Supplier;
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

    public <T> Answer<T> get(Route route, Class<T> type) throws IOException {
        return bind(parse(download(route)), type);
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

    public Answer<Batch> post(Route route) throws IOException {
        return post(route, Batch.class);
    }

    public <T> Answer<T> post(Route route, Class<T> type) throws IOException {
        return bind(parse(answerTo(open("POST", route))), type);
    }

    public void delete(Route route) throws IOException {
        answerTo(open("DELETE", route)).close();
    }

    public Batch upload(Route route, Body body) throws IOException {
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
        return bind(parse(answerTo(request)), Batch.class).value();
    }

    /** A list's first page, grown to that many items with those of the following pages. */
    public <T> Answer<Page<T>> list(Route route, int limit, Class<T> item) throws IOException {
        JsonNode whole = join(route, limit);
        List<T> items = understand(() -> Records.listOf(whole.required("items"), item));
        return new Answer<>(new Page<>(items, nextOf(whole)), whole);
    }

    /** The same for an answer that holds more than its items. */
    public <T> Answer<T> paged(Route route, int limit, Class<T> type) throws IOException {
        return bind(join(route, limit), type);
    }

    /** Every item of a list. */
    public <T> Answer<List<T>> all(Route route, Class<T> item) throws IOException {
        Answer<Page<T>> whole = list(route, Integer.MAX_VALUE, item);
        return new Answer<>(whole.value().items(), whole.json().path("items"));
    }

    private JsonNode join(Route route, int limit) throws IOException {
        JsonNode first = parse(download(route.with("limit", Math.min(PAGE_SIZE, limit))));
        ObjectNode whole = understand(first::asObject);
        ArrayNode items = whole.withArrayProperty("items");
        while (nextOf(whole) != null && items.size() < limit) {
            int wanted = Math.min(PAGE_SIZE, limit - items.size());
            JsonNode page = parse(download(route.with("limit", wanted).with("after", nextOf(whole))));
            page.path("items").forEach(items::add);
            whole.put("next", nextOf(page));
        }
        return whole;
    }

    private static @Nullable String nextOf(JsonNode page) {
        return page.path("next").stringValue(null);
    }

    /** The batch that a user named: by its number, or else the newest one with that label, or else as {@code #7}. */
    public long batchId(String name) throws IOException {
        if (name.matches("[0-9]{1,18}")) {
            return Long.parseLong(name);
        }
        List<Batch> labelled = list(Route.to("/batches").with("label", name), 1, Batch.class)
                .value()
                .items();
        if (labelled.isEmpty() && name.matches("#[0-9]{1,18}")) {
            return Long.parseLong(name.substring(1));
        }
        if (labelled.isEmpty() || name.isEmpty()) {
            throw new Refusal("no batch has the label '" + name + "'");
        }
        return labelled.get(0).id();
    }

    /** The batch's module with exactly that name. */
    public Answer<ModuleItem> module(long batch, String name) throws IOException {
        for (JsonNode found : join(Route.toBatch(batch, "/modules").with("module", name), Integer.MAX_VALUE)
                .path("items")) {
            Answer<ModuleItem> module = bind(found, ModuleItem.class);
            if (module.value().name().equals(name)) {
                return module;
            }
        }
        throw new Refusal("batch " + batch + " has no module named " + name);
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
            String detail = parse(body).path("detail").stringValue(null);
            if (detail != null) {
                return detail;
            }
        }
        return base + " answered with status " + status;
    }

    private JsonNode parse(InputStream body) {
        return understand(() -> Json.read(body));
    }

    private <T> Answer<T> bind(JsonNode json, Class<T> type) {
        return new Answer<>(understand(() -> Records.of(json, type)), json);
    }

    private <T> T understand(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (JacksonException | IllegalArgumentException | DateTimeException e) {
            String cause = e instanceof JacksonException json ? json.getOriginalMessage() : e.getMessage();
            throw new Refusal(base + " did not answer as an irmill service does: " + cause, e);
        }
    }

    /** Stops the embedded pipeline, if this client started it. */
    @Override
    public void close() throws IOException {
        onClose.close();
    }
}
