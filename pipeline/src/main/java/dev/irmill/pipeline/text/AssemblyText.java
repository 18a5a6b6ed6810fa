package dev.irmill.pipeline.text;

import dev.irmill.ir.StableHash;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A module's assembly, cut into its functions. */
public final class AssemblyText {
    private static final Pattern FUNCTION_TYPE = Pattern.compile("\\s*\\.type\\s+(.+?),\\s*@function.*");
    private static final Pattern SIZE = Pattern.compile("\\s*\\.size\\s.*");
    private static final Pattern LOCAL_LABEL = Pattern.compile("\\.L[\\w$.]+");
    private static final Pattern LABEL_LINE = Pattern.compile("(\\.L[\\w$.]+):.*");
    private static final Pattern DATA =
            Pattern.compile("\\s+\\.(byte|short|long|quad|octa|zero|space|fill|ascii|asciz|[248]byte)\\s.*");
    private static final Pattern COMMENT = Pattern.compile("(^|\\s+)(# |; |//)[^\"]*$");
    private static final Pattern NO_CODE = Pattern.compile("\\s*\\.(cfi_\\w+|loc|file)\\b.*");
    private static final Pattern UNNAMED = Pattern.compile("__unnamed_\\d+");
    private static final String PRIVATE = ".L";

    private final Map<String, List<String>> functions = new HashMap<>();
    private final List<List<String>> unnamedFunctions = new ArrayList<>();

    /** Constants, jump tables and other private data, by their labels. */
    private final Map<String, List<String>> data = new HashMap<>();

    public AssemblyText(byte[] bytes) {
        List<String> function = null;
        List<String> datum = null;
        for (String line : Spelling.textOf(bytes).lines().toList()) {
            Matcher type = FUNCTION_TYPE.matcher(line);
            Matcher label = LABEL_LINE.matcher(line);
            if (type.matches()) {
                function = begin(Spelling.nameInAssembly(type.group(1)));
            } else if (function != null && SIZE.matcher(line).matches()) {
                function = null;
            } else if (function != null) {
                function.add(line);
            } else if (label.matches()) {
                datum = new ArrayList<>(List.of(line));
                data.put(label.group(1), datum);
            } else if (datum != null && DATA.matcher(line).matches()) {
                datum.add(line);
            } else {
                datum = null;
            }
        }
    }

    private List<String> begin(String symbol) {
        List<String> lines = new ArrayList<>();
        functions.put(symbol, lines);
        if (UNNAMED.matcher(symbol).find()) {
            unnamedFunctions.add(lines);
        }
        return lines;
    }

    /**
     * A function less its unwinding and line directives, and then the private data that it refers to.
     *
     * @param name as the pass log has it
     * @param unnamed what the log calls the functions that have no name, in order
     * @return null if there is no code for it
     */
    public @Nullable Listing listing(String name, List<String> unnamed) {
        List<String> code = find(name, unnamed.indexOf(name));
        if (code == null) {
            return null;
        }
        List<String> texts = new ArrayList<>(code);
        texts.removeIf(line -> NO_CODE.matcher(line).matches());
        Set<String> used = new LinkedHashSet<>();
        texts.forEach(line -> used.addAll(labelsIn(withoutComment(line))));
        used.forEach(label -> texts.addAll(data.getOrDefault(label, List.of())));
        return structured(texts);
    }

    /** A name that starts with {@code \01} is its symbol as it stands, and a private one gets a prefix. */
    private @Nullable List<String> find(String name, int placeAmongUnnamed) {
        if (placeAmongUnnamed >= 0) {
            return placeAmongUnnamed < unnamedFunctions.size() ? unnamedFunctions.get(placeAmongUnnamed) : null;
        }
        String symbol = name.startsWith("\1") ? name.substring(1) : name;
        return functions.getOrDefault(symbol, functions.get(PRIVATE + symbol));
    }

    private static Listing structured(List<String> texts) {
        Set<String> locals = new HashSet<>();
        texts.stream().map(AssemblyText::definedBy).filter(Objects::nonNull).forEach(locals::add);
        List<Line> lines = new ArrayList<>();
        for (String text : texts) {
            String said = withoutComment(text);
            String defined = definedBy(said);
            List<String> uses = new ArrayList<>();
            String blanked = LOCAL_LABEL.matcher(said).replaceAll(label -> {
                boolean isLocal = locals.contains(label.group()) && (defined != null || uses.add(label.group()));
                return isLocal ? PRIVATE : "$0";
            });
            if (!said.isBlank()) {
                long shape = StableHash.of(UNNAMED.matcher(blanked).replaceAll(""));
                lines.add(new Line(text, defined, List.of(new Line.Term(shape, uses))));
            }
        }
        return new Listing(String.join("\n", texts), lines, List.of(), LOCAL_LABEL);
    }

    private static List<String> labelsIn(String line) {
        return LOCAL_LABEL.matcher(line).results().map(MatchResult::group).toList();
    }

    private static String withoutComment(String line) {
        return COMMENT.matcher(line).replaceFirst("");
    }

    private static @Nullable String definedBy(String line) {
        Matcher label = LABEL_LINE.matcher(line);
        return label.matches() ? label.group(1) : null;
    }
}
