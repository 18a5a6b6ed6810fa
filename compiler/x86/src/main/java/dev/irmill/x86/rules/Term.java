package dev.irmill.x86.rules;

import java.util.List;

/**
 * A word of a rule, or a list in parentheses with the word at its head: {@code role=name@(word:type operands...)}. Parts
 * that are not written are empty.
 */
public record Term(String role, String name, String word, String type, boolean isList, List<Term> operands) {
    static Term of(String word) {
        return new Term("", "", word, "", false, List.of());
    }

    boolean isNumber() {
        return !isList && Character.isDigit(word.charAt(word.length() > 1 && word.startsWith("-") ? 1 : 0));
    }

    long number() {
        return word.startsWith("0x") ? Long.parseUnsignedLong(word.substring(2), 16) : Long.parseLong(word);
    }

    /** Whether it names a constant integer. */
    boolean isCapital() {
        return !isList && Character.isUpperCase(word.charAt(0));
    }

    Term operand(int index) {
        return operands.get(index);
    }
}
