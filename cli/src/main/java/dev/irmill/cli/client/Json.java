package dev.irmill.cli.client;

import dev.irmill.pipeline.Failure;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Commands hold the service's answers as trees. {@code --json} then passes on whatever a newer service adds, and a short
 * run does not pay for binding records.
 */
public final class Json {
    public static final JsonMapper MAPPER = JsonMapper.shared();

    private Json() {}

    public static void print(JsonNode value, PrintStream out) {
        out.println(value.toPrettyString());
    }

    /** A field's text; null if the field is null or absent. */
    public static @Nullable String text(JsonNode object, String field) {
        return object.hasNonNull(field) ? object.path(field).asString() : null;
    }

    /** The {@code error} of a module. */
    public static Failure failure(JsonNode error) {
        return new Failure(
                error.path("kind").asString(),
                error.path("message").asString(),
                integer(error, "line"),
                integer(error, "column"),
                text(error, "sourceLine"),
                text(error, "trace"));
    }

    private static @Nullable Integer integer(JsonNode object, String field) {
        return object.hasNonNull(field) ? object.path(field).asInt() : null;
    }
}
