package dev.irmill.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Matches output against the comments of a test file, in order. {@code ; CHECK:} and {@code ; CHECK-LABEL:} find a
 * later line, {@code ; CHECK-NEXT:} the very next one, and {@code ; CHECK-NOT:} forbids text up to the next match. Text
 * between double braces is a regular expression.
 */
public final class CheckLines {
    private static final Pattern DIRECTIVE = Pattern.compile("(?m)^\\s*; (CHECK(?:-NEXT|-NOT|-LABEL)?): *(.*)$");

    private CheckLines() {}

    public static void verify(String source, String output) {
        List<String> lines = output.lines().toList();
        List<Pattern> forbidden = new ArrayList<>();
        int position = 0;
        int directives = 0;
        Matcher directive = DIRECTIVE.matcher(source);
        while (directive.find()) {
            directives++;
            Pattern pattern = compile(directive.group(2).strip());
            if (directive.group(1).equals("CHECK-NOT")) {
                forbidden.add(pattern);
                continue;
            }
            int end = directive.group(1).equals("CHECK-NEXT") ? Math.min(position + 1, lines.size()) : lines.size();
            int found = find(pattern, lines, position, end);
            assertThat(found)
                    .withFailMessage("no match for%n%s%nafter line %d of%n%s", directive.group(), position, output)
                    .isNotNegative();
            forbid(forbidden, lines, position, found, output);
            position = found + 1;
        }
        forbid(forbidden, lines, position, lines.size(), output);
        assertThat(directives).as("the number of CHECK lines").isPositive();
    }

    private static void forbid(List<Pattern> forbidden, List<String> lines, int start, int end, String output) {
        for (Pattern pattern : forbidden) {
            int found = find(pattern, lines, start, end);
            assertThat(found)
                    .withFailMessage("line %d matches %s in%n%s", found + 1, pattern, output)
                    .isNegative();
        }
        forbidden.clear();
    }

    private static int find(Pattern pattern, List<String> lines, int start, int end) {
        for (int i = start; i < end; i++) {
            if (pattern.matcher(lines.get(i)).find()) {
                return i;
            }
        }
        return -1;
    }

    private static Pattern compile(String text) {
        StringBuilder regex = new StringBuilder();
        String[] parts = text.split("\\{\\{|}}", -1);
        for (int i = 0; i < parts.length; i++) {
            regex.append(i % 2 == 0 ? Pattern.quote(parts[i]) : "(?:" + parts[i] + ")");
        }
        return Pattern.compile(regex.toString());
    }
}
