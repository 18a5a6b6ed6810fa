package dev.irmill.results.inspect;

import dev.irmill.ir.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cuts a module's text into its functions, by the names that the pass log uses. */
final class Listings {
    private static final Pattern DEFINE = Pattern.compile("define [^@]*@(\"[^\"]*\"|[-\\w$.]+)\\(");
    private static final Pattern ATTRIBUTES = Pattern.compile("attributes (#\\d+) = .*");
    private static final Pattern ATTRIBUTE_USE = Pattern.compile(" (#\\d+)\\b");
    private static final Pattern IR_ESCAPE = Pattern.compile("\\\\(\\\\|\\p{XDigit}{2})");

    private static final Pattern FUNCTION_TYPE = Pattern.compile("\\s*\\.type\\s+(.+?),\\s*@function.*");
    private static final Pattern SIZE = Pattern.compile("\\s*\\.size\\s.*");
    private static final Pattern ASSEMBLY_ESCAPE = Pattern.compile("\\\\([0-7]{3}|.)");

    private Listings() {}

    /** Each definition, followed by the attribute groups that it refers to, since they are part of what it means. */
    static Map<String, String> ofIr(byte[] module) {
        Map<String, List<String>> bodies = new HashMap<>();
        Map<String, String> groups = new HashMap<>();
        List<String> body = null;
        for (String line : linesOf(module)) {
            Matcher define = DEFINE.matcher(line);
            Matcher group = ATTRIBUTES.matcher(line);
            if (body == null && define.lookingAt()) {
                body = new ArrayList<>();
                bodies.put(unquote(define.group(1), IR_ESCAPE, 16), body);
            } else if (body == null && group.matches()) {
                groups.put(group.group(1), line);
            }
            if (body != null) {
                body.add(line);
                body = line.equals("}") ? null : body;
            }
        }
        Map<String, String> listings = new HashMap<>();
        bodies.forEach((name, lines) -> listings.put(name, withAttributes(String.join("\n", lines), groups)));
        return listings;
    }

    private static String withAttributes(String body, Map<String, String> groups) {
        String used = ATTRIBUTE_USE
                .matcher(body)
                .results()
                .map(use -> groups.get(use.group(1)))
                .filter(Objects::nonNull)
                .distinct()
                .collect(Collectors.joining("\n"));
        return Names.display(used.isEmpty() ? body : body + "\n\n" + used);
    }

    /** Each function from its {@code .type} directive to its {@code .size}, less unwinding and line directives. */
    static Map<String, String> ofAssembly(byte[] module) {
        Map<String, String> listings = new HashMap<>();
        String name = null;
        StringJoiner body = new StringJoiner("\n");
        for (String line : linesOf(module)) {
            Matcher type = FUNCTION_TYPE.matcher(line);
            if (type.matches()) {
                name = unquote(type.group(1), ASSEMBLY_ESCAPE, 8);
                body = new StringJoiner("\n");
            } else if (name != null && SIZE.matcher(line).matches()) {
                listings.put(name, Names.display(body.toString()));
                name = null;
            } else if (name != null && !line.startsWith("\t.cfi_") && !line.startsWith("\t.loc")) {
                body.add(line);
            }
        }
        return listings;
    }

    private static List<String> linesOf(byte[] text) {
        return new String(text, StandardCharsets.ISO_8859_1).lines().toList();
    }

    /** A name as people read it. An escape is a byte's number in that radix, or else a character as it stands. */
    private static String unquote(String name, Pattern escape, int radix) {
        if (!name.startsWith("\"")) {
            return Names.display(name);
        }
        String bytes = escape.matcher(name.substring(1, name.length() - 1)).replaceAll(match -> {
            String code = match.group(1);
            String character = code.length() == 1 ? code : Character.toString(Integer.parseInt(code, radix));
            return Matcher.quoteReplacement(character);
        });
        return Names.display(bytes);
    }
}
