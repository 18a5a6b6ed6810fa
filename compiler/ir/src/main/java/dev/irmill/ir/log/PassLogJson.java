package dev.irmill.ir.log;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/**
 * The stored form of a pass log: JSON Lines, an object for each {@link PassEntry} with its components as keys. Empty
 * collections are left out, and unknown keys are skipped. Two logs can be joined end to end.
 */
public final class PassLogJson {
    private static final JsonFactory JSON =
            JsonFactory.builder().rootValueSeparator("").build();

    private static final SerializedString FUNCTION = new SerializedString("function");
    private static final SerializedString PASS = new SerializedString("pass");
    private static final SerializedString STEP = new SerializedString("step");
    private static final SerializedString BEFORE = new SerializedString("before");
    private static final SerializedString AFTER = new SerializedString("after");
    private static final SerializedString FINGERPRINT = new SerializedString("fingerprint");
    private static final int USUAL_ENTRY_BYTES = 200;

    private PassLogJson() {}

    public static byte[] write(List<PassEntry> entries) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.min(entries.size(), 1 << 20) * USUAL_ENTRY_BYTES);
        Map<String, SerializedString> escaped = new HashMap<>();
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
            for (PassEntry entry : entries) {
                write(entry, escaped, out);
                out.writeRaw('\n');
            }
        }
        return bytes.toByteArray();
    }

    /** Most of a log is names that it repeats, so each is escaped only once. */
    private static void write(PassEntry entry, Map<String, SerializedString> escaped, JsonGenerator out) {
        out.writeStartObject();
        out.writeName(FUNCTION).writeString(escaped.computeIfAbsent(entry.function(), SerializedString::new));
        out.writeName(PASS).writeString(escaped.computeIfAbsent(entry.pass(), SerializedString::new));
        out.writeName(STEP).writeNumber(entry.step());
        out.writeName(BEFORE).writeNumber(entry.before());
        out.writeName(AFTER).writeNumber(entry.after());
        out.writeName(FINGERPRINT).writeString(HexFormat.of().toHexDigits(entry.fingerprint()));
        if (entry.bytesFingerprint() != 0) {
            out.writeStringProperty("bytesFingerprint", HexFormat.of().toHexDigits(entry.bytesFingerprint()));
        }
        writeCounts("rules", entry.rules(), out);
        writeList("remarks", entry.remarks(), PassLogJson::write, out);
        writeList("inlined", entry.inlined(), (callee, to) -> to.writeString(callee), out);
        writeCounts("figures", entry.figures(), out);
        out.writeEndObject();
    }

    private static void write(Remark remark, JsonGenerator out) {
        out.writeStartObject();
        out.writeStringProperty("kind", remark.kind().name().toLowerCase(Locale.ROOT));
        out.writeStringProperty("name", remark.name());
        out.writeStringProperty("message", remark.message());
        if (remark.line() != 0) {
            out.writeStringProperty("file", remark.file());
            out.writeNumberProperty("line", remark.line());
            out.writeNumberProperty("column", remark.column());
        }
        out.writeEndObject();
    }

    private static void writeCounts(String key, Map<String, ? extends Number> counts, JsonGenerator out) {
        if (!counts.isEmpty()) {
            out.writeObjectPropertyStart(key);
            counts.forEach((name, count) -> out.writeNumberProperty(name, count.longValue()));
            out.writeEndObject();
        }
    }

    private static <T> void writeList(
            String key, List<T> items, BiConsumer<T, JsonGenerator> writer, JsonGenerator out) {
        if (!items.isEmpty()) {
            out.writeArrayPropertyStart(key);
            items.forEach(item -> writer.accept(item, out));
            out.writeEndArray();
        }
    }

    public static List<PassEntry> read(byte[] bytes) {
        List<PassEntry> entries = new ArrayList<>();
        try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), bytes)) {
            while (in.nextToken() == JsonToken.START_OBJECT) {
                entries.add(readEntry(in));
            }
        }
        return entries;
    }

    private static PassEntry readEntry(JsonParser in) {
        String function = "";
        String pass = "";
        int step = 0;
        int before = 0;
        int after = 0;
        long fingerprint = 0;
        long bytesFingerprint = 0;
        SortedMap<String, Integer> rules = new TreeMap<>();
        List<Remark> remarks = new ArrayList<>();
        List<String> inlined = new ArrayList<>();
        SortedMap<String, Long> figures = new TreeMap<>();
        for (String key = nextKey(in); key != null; key = nextKey(in)) {
            switch (key) {
                case "function" -> function = in.getString();
                case "pass" -> pass = in.getString();
                case "step" -> step = in.getIntValue();
                case "before" -> before = in.getIntValue();
                case "after" -> after = in.getIntValue();
                case "fingerprint" -> fingerprint = HexFormat.fromHexDigitsToLong(in.getString());
                case "bytesFingerprint" -> bytesFingerprint = HexFormat.fromHexDigitsToLong(in.getString());
                case "rules" -> readCounts(in, rules, in::getIntValue);
                case "remarks" -> readList(in, remarks, () -> readRemark(in));
                case "inlined" -> readList(in, inlined, in::getString);
                case "figures" -> readCounts(in, figures, in::getLongValue);
                default -> in.skipChildren();
            }
        }
        return new PassEntry(
                function, pass, step, before, after, fingerprint, rules, remarks, inlined, figures, bytesFingerprint);
    }

    private static Remark readRemark(JsonParser in) {
        Remark.Kind kind = Remark.Kind.ANALYSIS;
        String name = "";
        String message = "";
        String file = "";
        int line = 0;
        int column = 0;
        for (String key = nextKey(in); key != null; key = nextKey(in)) {
            switch (key) {
                case "kind" -> kind = Remark.Kind.valueOf(in.getString().toUpperCase(Locale.ROOT));
                case "name" -> name = in.getString();
                case "message" -> message = in.getString();
                case "file" -> file = in.getString();
                case "line" -> line = in.getIntValue();
                case "column" -> column = in.getIntValue();
                default -> in.skipChildren();
            }
        }
        return new Remark(kind, name, message, file, line, column);
    }

    private static <T> void readCounts(JsonParser in, Map<String, T> counts, Supplier<T> reader) {
        for (String name = nextKey(in); name != null; name = nextKey(in)) {
            counts.put(name, reader.get());
        }
    }

    private static <T> void readList(JsonParser in, List<T> items, Supplier<T> reader) {
        while (in.nextToken() != JsonToken.END_ARRAY) {
            items.add(reader.get());
        }
    }

    /** Moves to the value of the object's next key, and returns the key; null at the object's end. */
    private static @Nullable String nextKey(JsonParser in) {
        String key = in.nextName();
        if (key != null) {
            in.nextToken();
        }
        return key;
    }
}
