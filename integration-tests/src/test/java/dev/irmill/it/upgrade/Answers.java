package dev.irmill.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.pipeline.blob.Hash;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What a service answers to a route, in a form that can be kept and compared: JSON, with hashes for files. */
final class Answers {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final Pattern ARCHIVE = Pattern.compile("/batches/(\\d+)/artifacts\\?emit=(.*)");

    private Answers() {}

    /** Asks a route below {@code /api/v1}, which must succeed. */
    static JsonNode ask(Api api, String route) {
        Matcher archive = ARCHIVE.matcher(route);
        if (archive.matches()) {
            ArrayNode files = JSON.createArrayNode();
            api.artifacts(Long.parseLong(archive.group(1)), archive.group(2))
                    .forEach((path, bytes) -> files.add(fileOf(bytes).put("path", path)));
            return files;
        }
        HttpResponse<byte[]> response = api.get("/api/v1" + route);
        String text = Api.text(response).replace(api.server().toString(), "SERVER");
        assertThat(response.statusCode()).as("%s: %s", route, text).isEqualTo(200);
        if (route.contains("/artifacts/")) {
            return fileOf(response.body());
        }
        if (route.startsWith("/export")) {
            return JSON.createArrayNode()
                    .addAll(text.lines().map(JSON::readTree).toList());
        }
        return JSON.readTree(text);
    }

    private static ObjectNode fileOf(byte[] bytes) {
        return JSON.createObjectNode()
                .put("size", bytes.length)
                .put("sha256", Hash.of(bytes).hex());
    }

    /** Each place where an answer departs from the released one. An object may have gained fields. */
    static List<String> changes(JsonNode released, JsonNode now, String place) {
        List<String> changes = new ArrayList<>();
        if (released.isObject() && now.isObject()) {
            released.forEachEntry((name, value) -> changes.addAll(changes(value, now.path(name), place + "." + name)));
        } else if (released.isArray() && now.isArray() && released.size() == now.size()) {
            for (int i = 0; i < released.size(); i++) {
                changes.addAll(changes(released.get(i), now.get(i), place + "[" + i + "]"));
            }
        } else if (!released.equals(now)) {
            changes.add(place + " was " + released + ", and is " + (now.isMissingNode() ? "missing" : now));
        }
        return changes;
    }
}
