package dev.irmill.x86;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Expands a file of templates into functions that each load three operands, do one thing and store the result.
 *
 * <p>A template starts with {@code == NAME: value value; NAME: ...} and is repeated for every combination of values.
 * {@code T} is the type of {@code %a}, {@code %b} and {@code %c}, and {@code R}, by default the same, that of the
 * result {@code %r}. {@code SUFFIX}, {@code MASK}, {@code LANE}, {@code LENGTH}, {@code SMALL} (with bytes for lanes), {@code HIGHEST} (bit) and {@code WIDTH_OR_ONE} describe
 * {@code T}.
 */
final class OperationTable {
    private static final Pattern VECTOR = Pattern.compile("v(\\d+)(.*)");
    private static final Map<String, String> FLOATS = Map.of(
            "f16", "half", "bf16", "bfloat", "f32", "float", "f64", "double", "f80", "x86_fp80", "f128", "fp128");

    private record Shape(int length, String lane) {
        static Shape parse(String text) {
            Matcher vector = VECTOR.matcher(text);
            if (!vector.matches()) {
                return new Shape(0, text);
            }
            return new Shape(Integer.parseInt(vector.group(1)), FLOATS.getOrDefault(vector.group(2), vector.group(2)));
        }

        boolean isFloat() {
            return FLOATS.containsValue(lane);
        }

        String laneSuffix() {
            return FLOATS.keySet().stream()
                    .filter(key -> FLOATS.get(key).equals(lane))
                    .findAny()
                    .orElse(lane);
        }

        int bits() {
            return Integer.parseInt(laneSuffix().replaceAll("\\D", ""));
        }

        /** The lanes widened to whole bytes, since the other bits of a stored value are unspecified. */
        Shape stored() {
            return isFloat() ? this : new Shape(length, "i" + (bits() + 7) / 8 * 8);
        }

        String with(String otherLane) {
            return length == 0 ? otherLane : "<" + length + " x " + otherLane + ">";
        }

        @Override
        public String toString() {
            return with(lane);
        }
    }

    private final StringBuilder functions = new StringBuilder();
    private final StringBuilder declarations = new StringBuilder();
    private final StringBuilder rows = new StringBuilder();
    private int count;

    OperationTable(String text) {
        String[] templates = text.split("(?m)^== ", -1);
        for (int i = 1; i < templates.length; i++) {
            String[] parts = templates[i].split("\n", 2);
            expand(
                    List.of(parts[0].split("; ", -1)),
                    new LinkedHashMap<>(),
                    parts[1].replaceAll("(?m)^#.*", "").strip());
        }
    }

    int count() {
        return count;
    }

    /** The module, with this prefix to each function's name, and these attributes on each. */
    String module(String prefix, String attributes) {
        return "target triple = \"x86_64-pc-linux-gnu\"\ndeclare i32 @memcmp(ptr, ptr, i64)\n"
                + "declare i64 @scramble(i64, ptr)\n"
                + functions
                        .toString()
                        .replace("@operation", "@" + prefix)
                        .replace("ptr %out) {", "ptr %out) " + attributes + " {");
    }

    /** The list of tests for the driver, in C. */
    String list() {
        return declarations + "const struct test tests[] = {\n" + rows + "};\nconst int test_count = " + count + ";\n";
    }

    private void expand(List<String> variables, Map<String, String> chosen, String body) {
        if (variables.isEmpty()) {
            add(chosen, body);
            return;
        }
        String[] variable = variables.get(0).split(": ", 2);
        for (String value : variable[1].split(" ", -1)) {
            chosen.put(variable[0], value);
            expand(variables.subList(1, variables.size()), chosen, body);
        }
    }

    private void add(Map<String, String> chosen, String template) {
        Shape type = Shape.parse(chosen.get("T"));
        Shape result = Shape.parse(chosen.getOrDefault("R", chosen.get("T")).replace("LENGTH", "" + type.length()));
        functions.append(
                "define void @operation%d(ptr %%pa, ptr %%pb, ptr %%pc, ptr %%out) {\nentry:\n".formatted(count));
        for (String name : List.of("a", "b", "c")) {
            String conversion = type.equals(type.stored()) ? "bitcast" : "trunc";
            functions.append("%%%s.raw = load %s, ptr %%p%s\n".formatted(name, type.stored(), name));
            functions.append("%%%s = %s %s %%%s.raw to %s\n".formatted(name, conversion, type.stored(), name, type));
        }
        functions.append(substitute(template, chosen, type, result)).append('\n');
        if (result.isFloat()) {
            // Which NaN an operation gives is not specified.
            functions.append("%%r.nan = fcmp uno %s %%r, %%r\n".formatted(result));
            functions.append("%%r.kept = select %s %%r.nan, %s zeroinitializer, %s %%r\n"
                    .formatted(result.with("i1"), result, result));
            functions.append("%r.flag = getelementptr i8, ptr %out, i64 512\n");
            functions.append("%%r.bytes = zext %s %%r.nan to %s\n".formatted(result.with("i1"), result.with("i8")));
            functions.append("store %s %%r.bytes, ptr %%r.flag\n".formatted(result.with("i8")));
        } else {
            String conversion = result.equals(result.stored()) ? "bitcast" : "zext";
            functions.append("%%r.kept = %s %s %%r to %s\n".formatted(conversion, result, result.stored()));
        }
        functions.append("store %s %%r.kept, ptr %%out\nret void\n}\n".formatted(result.stored()));

        int format = !type.isFloat()
                ? 0
                : type.lane().equals("fp128") ? 'q' : type.lane().charAt(0);
        String name = "%d %s %s".formatted(count, chosen, template.substring(template.lastIndexOf('\n') + 1));
        declarations.append("operation ours%d, theirs%d;\n".formatted(count, count));
        rows.append(
                "{\"%s\", ours%d, theirs%d, %d, %d},\n".formatted(name, count, count, (type.bits() + 7) / 8, format));
        count++;
    }

    private static String substitute(String template, Map<String, String> chosen, Shape type, Shape result) {
        Map<String, String> values = new HashMap<>(chosen);
        values.put("T", type.toString());
        values.put("R", result.toString());
        values.put("SUFFIX", (type.length() == 0 ? "" : "v" + type.length()) + type.laneSuffix());
        values.put("MASK", type.with("i1"));
        values.put("SMALL", type.with("i8"));
        values.put("HIGHEST", Integer.toString(type.bits() - 1));
        values.put("LANE", type.lane());
        values.put("LENGTH", Integer.toString(type.length()));
        values.put("WIDTH_OR_ONE", Integer.toString(type.bits()));
        return Pattern.compile("[A-Z][A-Z_]*")
                .matcher(template)
                .replaceAll(name -> values.getOrDefault(name.group(), name.group()))
                .replace("splat(", "splat (" + type.lane() + " ")
                .transform(OperationTable::spellMasks);
    }

    private static String spellMasks(String text) {
        return Pattern.compile("LANES\\((.*)\\)").matcher(text).replaceAll(mask -> {
            List<String> lanes = List.of(mask.group(1).split(",", -1));
            return "<" + lanes.size() + " x i32> <i32 " + String.join(", i32 ", lanes) + ">";
        });
    }
}
