package dev.irmill.opt.peephole.rules;

import java.util.ArrayList;
import java.util.List;

/**
 * A rule as it stands in its file, before it is parsed.
 *
 * <p>It may stand for a family. All lists in braces advance together, and so do all lists in brackets:
 * {@code ({and,or} x {0,-1}) => {0,-1}} is two rules. A list that holds one capitalized name is the prelude's list of
 * that name.
 */
record Declaration(String text) {
    /** The words that can head the pattern. */
    List<String> roots(Prelude prelude) {
        int start = text.indexOf('(') + 1;
        char open = text.charAt(start);
        if (open == '{' || open == '[') {
            return items(text.substring(start + 1, text.indexOf(closing(open), start)), prelude);
        }
        return List.of(text.substring(start, text.indexOf(' ', start)));
    }

    /** The text of each rule of the family. */
    List<String> expand(Prelude prelude) {
        List<String> rules = new ArrayList<>();
        for (String partial : expand(text, '{', prelude)) {
            rules.addAll(expand(partial, '[', prelude));
        }
        return rules;
    }

    private static List<String> expand(String family, char open, Prelude prelude) {
        List<StringBuilder> members = new ArrayList<>();
        int from = 0;
        for (int at = family.indexOf(open); at >= 0; at = family.indexOf(open, from)) {
            int end = family.indexOf(closing(open), at);
            List<String> items = items(family.substring(at + 1, end), prelude);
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

    private static char closing(char open) {
        return open == '{' ? '}' : ']';
    }

    private static List<String> items(String list, Prelude prelude) {
        return List.of((list.indexOf(',') < 0 ? prelude.list(list) : list).split(",", -1));
    }
}
