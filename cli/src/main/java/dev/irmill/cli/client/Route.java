package dev.irmill.cli.client;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A path below {@code /api/v1}, with its query. */
public record Route(String path, String query) {
    public static Route to(String path) {
        return new Route(path, "");
    }

    public static Route toBatch(long id, String below) {
        return to("/batches/" + id + below);
    }

    /** The route with one more parameter; the same route if the value is null. */
    public Route with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String pair = name + "=" + URLEncoder.encode(value.toString(), StandardCharsets.UTF_8);
        return new Route(path, query + (query.isEmpty() ? "?" : "&") + pair);
    }

    @Override
    public String toString() {
        return "/api/v1" + path + query;
    }
}
