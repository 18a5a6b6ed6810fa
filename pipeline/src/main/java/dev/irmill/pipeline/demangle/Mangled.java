package dev.irmill.pipeline.demangle;

import java.util.function.Supplier;

/** A place in a mangled name. */
final class Mangled {
    /** A name can refer back to its own parts, so a short one can stand for a text of any length or depth. */
    static final int LONGEST_RESULT = 1 << 16;

    static final int MAX_DEPTH = 250;

    private static final char END = '\0';
    private static final int MOST_DIGITS = 8;

    /** The name breaks the grammar, or is past a limit. */
    static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unreadable() {
            super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
        }
    }

    private final String text;
    private int depth;
    int position;

    Mangled(String text) {
        this.text = text;
    }

    static void require(boolean condition) {
        if (!condition) {
            throw new Unreadable();
        }
    }

    /** Reads a part that can hold itself. */
    <T> T nested(Supplier<T> reader) {
        require(++depth < MAX_DEPTH);
        T part = reader.get();
        depth--;
        return part;
    }

    boolean atEnd() {
        return position >= text.length();
    }

    char peek() {
        return peek(0);
    }

    char peek(int ahead) {
        return position + ahead < text.length() ? text.charAt(position + ahead) : END;
    }

    String peekTwo() {
        return text.substring(position, Math.min(text.length(), position + 2));
    }

    boolean atDigit() {
        return peek() >= '0' && peek() <= '9';
    }

    char next() {
        require(!atEnd());
        return text.charAt(position++);
    }

    boolean take(String wanted) {
        boolean found = text.startsWith(wanted, position);
        position += found ? wanted.length() : 0;
        return found;
    }

    void expect(String wanted) {
        require(take(wanted));
    }

    /** Perhaps none. */
    String digits() {
        int start = position;
        while (atDigit()) {
            position++;
        }
        return text.substring(start, position);
    }

    int number() {
        String digits = digits();
        require(!digits.isEmpty() && digits.length() <= MOST_DIGITS);
        return Integer.parseInt(digits);
    }

    String characters(int count) {
        require(count <= text.length() - position);
        position += count;
        return text.substring(position - count, position);
    }

    /** All before the next such character, which is passed too. */
    String until(char end) {
        int index = text.indexOf(end, position);
        require(index >= 0);
        String passed = characters(index - position);
        position++;
        return passed;
    }

    String rest() {
        return characters(text.length() - position);
    }
}
