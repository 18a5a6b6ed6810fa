package dev.irmill.opt.peephole.rules;

import java.util.Arrays;

/** A position in the text of one rule or definition. */
final class RuleText {
    private static final char END = '\0';

    private final String text;
    private final char[] characters;
    private int position;

    RuleText(String text) {
        this.text = text;
        this.characters = Arrays.copyOf(text.toCharArray(), text.length() + 1);
    }

    int position() {
        return position;
    }

    void reset(int earlier) {
        position = earlier;
    }

    /** The next character that is not a space. */
    char peek() {
        while (characters[position] == ' ') {
            position++;
        }
        return characters[position];
    }

    boolean atEnd() {
        return peek() == END;
    }

    boolean accept(char wanted) {
        peek();
        return acceptAdjacent(wanted);
    }

    /** Takes a character only if no space comes before it. */
    boolean acceptAdjacent(char wanted) {
        boolean found = characters[position] == wanted;
        position += found ? 1 : 0;
        return found;
    }

    boolean accept(String wanted) {
        peek();
        boolean found = text.startsWith(wanted, position);
        position += found ? wanted.length() : 0;
        return found;
    }

    void expect(char wanted) {
        if (!accept(wanted)) {
            throw error("expected " + wanted);
        }
    }

    /** Letters, digits and underscores; empty if none follow. */
    String word() {
        peek();
        int start = position;
        while (isWordPart(characters[position])) {
            position++;
        }
        return text.substring(start, position);
    }

    private static boolean isWordPart(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
    }

    /** All up to the next space or closing parenthesis. */
    String token() {
        peek();
        int start = position;
        while (characters[position] != ' ' && characters[position] != ')' && characters[position] != END) {
            position++;
        }
        return text.substring(start, position);
    }

    IllegalArgumentException error(String message) {
        return new IllegalArgumentException(message + " at column " + (position + 1) + " of " + text);
    }
}
