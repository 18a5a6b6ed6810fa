package dev.irmill.codegen.assembly;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import java.util.Locale;

/** Reads the tokens of one statement. Every method skips the blanks before what it reads. */
public final class Scanner {
    /** What {@link #peek} gives at the statement's end. */
    public static final char END = '\n';

    private static final String ESCAPES = "bfnrt";
    private static final String ESCAPED = "\b\f\n\r\t";
    private static final int OCTAL = 8;
    private static final int HEXADECIMAL = 16;

    private final Statement statement;
    private final String text;
    private int at;

    Scanner(Statement statement) {
        this.statement = statement;
        text = statement.text();
    }

    static boolean isBlank(char c) {
        return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\013' || c == 0;
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isNamePart(char c) {
        boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c > '\177';
        return letter || isDigit(c) || c == '_' || c == '.' || c == '$';
    }

    Statement statement() {
        return statement;
    }

    /** Where the next token starts, for {@link #reset} and for errors. */
    public int position() {
        while (at < text.length() && isBlank(text.charAt(at))) {
            at++;
        }
        return at;
    }

    public void reset(int position) {
        at = position;
    }

    public char peek() {
        return position() < text.length() ? text.charAt(at) : END;
    }

    public boolean atEnd() {
        return position() == text.length();
    }

    public boolean accept(String symbol) {
        boolean found = text.startsWith(symbol, position());
        at += found ? symbol.length() : 0;
        return found;
    }

    public void expect(String symbol) {
        if (!accept(symbol)) {
            throw error("expected '" + symbol + "'");
        }
    }

    public void expectEnd() {
        if (!atEnd()) {
            throw error("expected the statement's end");
        }
    }

    /** The run of letters, digits, dots, underscores and dollars that comes next, which may be empty. */
    public String word() {
        int start = position();
        while (at < text.length() && isNamePart(text.charAt(at))) {
            at++;
        }
        return text.substring(start, at);
    }

    /** A {@link #word} in lower case. */
    public String keyword() {
        return word().toLowerCase(Locale.ROOT);
    }

    public boolean acceptKeyword(String wanted) {
        int start = position();
        if (word().equalsIgnoreCase(wanted)) {
            return true;
        }
        at = start;
        return false;
    }

    /** A symbol's name, plain or in quotes. */
    String name() {
        int start = position();
        String name = peek() == '"' ? string() : word();
        if (name.isEmpty() || name.indexOf(0) >= 0 || isDigit(text.charAt(start))) {
            throw error(start, "expected a name");
        }
        return name;
    }

    /** A string, or else all up to the next comma or blank. */
    String field() {
        if (peek() == '"') {
            return string();
        }
        int start = at;
        while (at < text.length() && text.charAt(at) != ',' && !isBlank(text.charAt(at))) {
            at++;
        }
        return text.substring(start, at);
    }

    /** All that is left. */
    String rest() {
        String rest = text.substring(position());
        at = text.length();
        return rest;
    }

    /** A quoted string's bytes. */
    String string() {
        int start = position();
        expect("\"");
        StringBuilder bytes = new StringBuilder();
        while (at < text.length() && text.charAt(at) != '"') {
            bytes.append(character());
        }
        if (at == text.length()) {
            throw error(start, "the string has no end");
        }
        at++;
        return bytes.toString();
    }

    /** The very next character, or the one that its escape stands for. */
    char character() {
        if (at == text.length()) {
            throw error("expected a character");
        }
        char c = text.charAt(at++);
        if (c != '\\' || at == text.length()) {
            return c;
        }
        c = text.charAt(at);
        if (Character.digit(c, OCTAL) >= 0) {
            return digits(OCTAL, 3);
        }
        at++;
        if (c == 'x' || c == 'X') {
            return digits(HEXADECIMAL, Integer.MAX_VALUE);
        }
        return ESCAPES.indexOf(c) >= 0 ? ESCAPED.charAt(ESCAPES.indexOf(c)) : c;
    }

    private char digits(int radix, int most) {
        int value = 0;
        for (int i = 0; i < most && at < text.length() && Character.digit(text.charAt(at), radix) >= 0; i++) {
            value = value * radix + Character.digit(text.charAt(at++), radix);
        }
        return (char) (value & 0xff);
    }

    public CompileException error(String problem) {
        return error(position(), problem);
    }

    public CompileException error(int position, String problem) {
        return statement.failure(FailureKind.INVALID_INPUT, position, problem);
    }

    /** Refuses what other assemblers take. */
    public CompileException unsupported(String construct) {
        return statement.failure(FailureKind.UNSUPPORTED, 0, construct + " is not supported");
    }
}
