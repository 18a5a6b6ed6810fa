package dev.irmill.pipeline.text;

import dev.irmill.ir.Names;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of one function or other item, with its structure. */
public final class Listing {
    public static final Listing EMPTY = new Listing("", List.of(), List.of(), Pattern.compile("(?!)"));

    private final String text;
    final List<Line> lines;

    /** The local names that no line defines, and that are known by their order: the entry block and the arguments. */
    final List<String> given;

    private final Pattern localName;

    /** @param localName finds, among other things, each local name in a line */
    Listing(String text, List<Line> lines, List<String> given, Pattern localName) {
        this.text = text;
        this.lines = lines;
        this.given = given;
        this.localName = localName;
    }

    /** The listing of a function that was printed alone; {@link #EMPTY} if the text holds none. */
    public static Listing ofFunction(String printed) {
        ModuleText module = new ModuleText(printed.getBytes(StandardCharsets.UTF_8), List.of());
        return module.parts().stream()
                .filter(part -> part.kind() == Item.Kind.FUNCTION)
                .findFirst()
                .map(part -> new IrListing(module, part).make())
                .orElse(EMPTY);
    }

    /** As people read it. */
    public String text() {
        return Names.display(text);
    }

    /** Whether the two differ in nothing but local names and numbering. */
    public boolean isLike(Listing other) {
        return hashes(ownNumbering()).equals(other.hashes(other.ownNumbering()));
    }

    /** A number for each local name, by its place. Those that are given have the same in any listing. */
    Map<String, Long> ownNumbering() {
        Map<String, Long> numbers = new HashMap<>();
        for (int i = 0; i < given.size(); i++) {
            numbers.put(given.get(i), -1L - i);
        }
        for (int i = 0; i < lines.size(); i++) {
            String name = lines.get(i).defines();
            if (name != null) {
                numbers.put(name, i + 1L);
            }
        }
        return numbers;
    }

    List<Long> hashes(Map<String, Long> numbering) {
        return lines.stream()
                .map(line -> line.hash(name -> numbering.getOrDefault(name, 0L)))
                .toList();
    }

    /** A line as people read it, with other local names. */
    String show(int index, UnaryOperator<String> renaming) {
        String line = lines.get(index).text();
        return Names.display(
                localName.matcher(line).replaceAll(name -> Matcher.quoteReplacement(renaming.apply(name.group()))));
    }
}
