package dev.irmill.opt.peephole.rules;

import java.util.List;

/** A rule, or a {@linkplain RuleFile#expand family} of them, as it stands in its file before it is parsed. */
record Declaration(String text) {
    /** The words that can head the pattern. */
    List<String> roots(Prelude prelude) {
        int start = text.indexOf('(') + 1;
        char open = text.charAt(start);
        if (open == '{' || open == '[') {
            return RuleFile.items(text.substring(start + 1, text.indexOf(RuleFile.closing(open), start)), prelude);
        }
        return List.of(text.substring(start, text.indexOf(' ', start)));
    }

    /** The text of each rule of the family. */
    List<String> expand(Prelude prelude) {
        return RuleFile.expand(text, prelude);
    }
}
