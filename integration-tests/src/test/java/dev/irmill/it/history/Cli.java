package dev.irmill.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.cli.Irmill;
import dev.irmill.cli.console.Console;
import dev.irmill.it.support.Api;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The irmill command, run in this JVM against a service. */
public record Cli(Api api) {
    public record Result(int exitCode, String out, String err) {
        public Result exited(int expected) {
            assertThat(exitCode).as("exit code; it printed: %s", err).isEqualTo(expected);
            return this;
        }

        JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }
    }

    public Result run(Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                InputStream.nullInputStream(),
                new PrintStream(out, true, StandardCharsets.UTF_8),
                new PrintStream(err, true, StandardCharsets.UTF_8),
                Map.of("IRMILL_SERVER", api.server().toString()),
                false);
        int exitCode =
                Irmill.run(console, Stream.of(words).map(Object::toString).toArray(String[]::new));
        return new Result(exitCode, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Runs a command with {@code --json}, which must succeed. */
    JsonNode ask(Object... words) {
        return run(Stream.concat(Stream.of(words), Stream.of("--json")).toArray())
                .exited(0)
                .json();
    }

    /** Gets a route below {@code /api/v1}, which must succeed. */
    JsonNode get(String route) {
        HttpResponse<byte[]> response = api.get("/api/v1" + route);
        assertThat(response.statusCode())
                .as("%s: %s", route, Api.text(response))
                .isEqualTo(200);
        return JsonMapper.shared().readTree(response.body());
    }

    /** One field of each of a list's items. */
    static List<String> column(JsonNode list, String field) {
        return list.path("items")
                .valueStream()
                .map(item -> item.path(field).asString())
                .toList();
    }
}
