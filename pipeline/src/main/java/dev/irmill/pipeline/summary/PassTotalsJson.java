package dev.irmill.pipeline.summary;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The stored form of a result's {@link PassTotal}s: an array of objects with their components as keys. Most passes
 * change nothing, so what is zero or empty may be left out. A stage writes it once, and nothing on its way reads it.
 */
public final class PassTotalsJson {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int USUAL_LENGTH = 64;

    private PassTotalsJson() {}

    static String write(List<PassTotal> totals) {
        StringWriter text = new StringWriter(totals.size() * USUAL_LENGTH);
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            out.writeStartArray();
            totals.forEach(total -> write(total, out));
            out.writeEndArray();
        }
        return text.toString();
    }

    private static void write(PassTotal total, JsonGenerator out) {
        out.writeStartObject();
        out.writeStringProperty("pass", total.pass());
        writeUnlessZero("nanos", total.nanos(), out);
        writeUnlessZero("changes", total.changes(), out);
        writeUnlessZero("instructionsRemoved", total.instructionsRemoved(), out);
        if (!total.rules().isEmpty()) {
            out.writeObjectPropertyStart("rules");
            total.rules().forEach((rule, count) -> out.writeNumberProperty(rule, count.longValue()));
            out.writeEndObject();
        }
        out.writeEndObject();
    }

    private static void writeUnlessZero(String key, long value, JsonGenerator out) {
        if (value != 0) {
            out.writeNumberProperty(key, value);
        }
    }

    public static List<PassTotal> read(String json) {
        List<PassTotal> totals = new ArrayList<>();
        for (JsonNode total : JsonMapper.shared().readTree(json)) {
            Map<String, Long> rules = new TreeMap<>();
            total.path("rules")
                    .properties()
                    .forEach(rule -> rules.put(rule.getKey(), rule.getValue().asLong()));
            totals.add(new PassTotal(
                    PassNames.current(total.path("pass").asString()),
                    total.path("nanos").asLong(0),
                    total.path("changes").asLong(0),
                    total.path("instructionsRemoved").asLong(0),
                    rules));
        }
        return totals;
    }
}
