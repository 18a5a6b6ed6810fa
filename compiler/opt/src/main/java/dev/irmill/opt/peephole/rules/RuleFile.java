package dev.irmill.opt.peephole.rules;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** What the files of peephole rules and of selection rules have in common: their lines, and their families. */
public final class RuleFile {
    private RuleFile() {}

    /** The lines of a class's resource {@code TOPIC.rules}, without comments. An indented line continues the one before. */
    public static List<String> statements(Class<?> owner, String topic) {
        List<String> statements = new ArrayList<>();
        for (String line : read(owner, topic).split("\n", -1)) {
            if (line.startsWith(" ")) {
                statements.add(statements.remove(statements.size() - 1).concat(line));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                statements.add(line);
            }
        }
        return statements;
    }

    private static String read(Class<?> owner, String topic) {
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(topic.concat(".rules")))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The text of each rule of a family. All lists in braces advance together, and so do all lists in brackets: {@code
     * ({and,or} x {0,-1}) => {0,-1}} is two rules.
     *
     * @param lists gives the items of a list that holds only a name
     */
    public static List<String> expand(String family, UnaryOperator<String> lists) {
        List<String> rules = new ArrayList<>();
        for (String partial : expand(family, '{', lists)) {
            rules.addAll(expand(partial, '[', lists));
        }
        return rules;
    }

    private static List<String> expand(String family, char open, UnaryOperator<String> lists) {
        List<StringBuilder> members = new ArrayList<>();
        int from = 0;
        for (int at = family.indexOf(open); at >= 0; at = family.indexOf(open, from)) {
            int end = family.indexOf(closing(open), at);
            List<String> items = items(family.substring(at + 1, end), lists);
            while (from == 0 && members.size() < items.size()) {
                members.add(new StringBuilder(family.length()));
            }
            if (items.size() != members.size()) {
                throw new IllegalArgumentException("the lists differ in length in " + family);
            }
            for (int i = 0; i < items.size(); i++) {
                members.get(i).append(family, from, at).append(items.get(i));
            }
            from = end + 1;
        }
        if (members.isEmpty()) {
            return List.of(family);
        }
        List<String> texts = new ArrayList<>();
        for (StringBuilder member : members) {
            texts.add(member.append(family, from, family.length()).toString());
        }
        return texts;
    }

    static char closing(char open) {
        return open == '{' ? '}' : ']';
    }

    static List<String> items(String list, UnaryOperator<String> lists) {
        return List.of((list.indexOf(',') < 0 ? lists.apply(list) : list).split(",", -1));
    }
}
