package dev.irmill.cli.history;

import dev.irmill.cli.console.Words;
import java.util.regex.Pattern;

/** Writes users' text into Markdown so that it stays text: no markup, no link, and no mention of anybody. */
final class Markdown {
    private static final Pattern BACKTICKS = Pattern.compile("`+");
    private static final Pattern PLAIN = Pattern.compile("(?:[\\p{Alnum} ,;'()%+±=/-]|[.:](?![\\w/])|(?<=\\d)\\.)*+");

    private Markdown() {}

    /** As it is if nothing in it can mean anything, and otherwise as code. */
    static String text(String text) {
        return PLAIN.matcher(text).matches() ? text : code(text);
    }

    static String code(String text) {
        String line = Words.printable(text).replace('\n', ' ');
        String fence = fenceFor(line, 1);
        String padding = line.contains("`") ? " " : "";
        return line.isEmpty() ? "" : fence + padding + line + padding + fence;
    }

    /** A table's cell ends at a bar, even inside code. */
    static String cell(String markdown) {
        return markdown.replace("|", "\\|");
    }

    static String block(String language, String lines) {
        String fence = fenceFor(lines, 3);
        return fence + language + "\n" + Words.printable(lines.stripTrailing()) + "\n" + fence + "\n";
    }

    private static String fenceFor(String text, int shortest) {
        int longest = BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        return "`".repeat(Math.max(shortest, longest + 1));
    }
}
