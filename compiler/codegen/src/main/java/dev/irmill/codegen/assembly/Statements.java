package dev.irmill.codegen.assembly;

import java.util.ArrayList;
import java.util.List;

/** Cuts text into statements: at line ends, at semicolons and after labels. Comments are dropped. */
final class Statements {
    private final String text;
    private final String owner;
    private final List<Statement> found = new ArrayList<>();
    private final StringBuilder current = new StringBuilder();
    private int at;
    private int line;
    private int lineStart;
    private int firstLine;
    private int firstColumn;

    /** Whether the statement so far could be a label's name, and whether a blank has followed that name. */
    private boolean mayBeLabel = true;

    private boolean nameEnded;

    private Statements(String text, String owner, int line, int column) {
        this.text = text;
        this.owner = owner;
        this.line = line;
        lineStart = 1 - column;
    }

    static List<Statement> of(String text, String owner) {
        return new Statements(text, owner, 1, 1).split();
    }

    /** The statements of a text that stands in the place of another. */
    static List<Statement> of(String text, Statement place) {
        return new Statements(text, place.owner(), place.line(), place.column()).split();
    }

    private List<Statement> split() {
        while (at < text.length()) {
            char c = text.charAt(at);
            if (c == '\n') {
                end();
                nextLine();
            } else if (c == ';') {
                end();
                at++;
            } else if (c == '#' || text.startsWith("//", at)) {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (text.startsWith("/*", at)) {
                skipComment();
            } else if (Scanner.isBlank(c)) {
                blank();
                at++;
            } else {
                readToken(c);
            }
        }
        end();
        return found;
    }

    private void nextLine() {
        line++;
        lineStart = ++at;
    }

    private void skipComment() {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) {
            throw new Statement("/*", owner, line, at - lineStart + 1).error("the comment has no end");
        }
        while (at < end + 2) {
            if (text.charAt(at) == '\n') {
                nextLine();
            } else {
                blank();
                at++;
            }
        }
    }

    private void blank() {
        if (!current.isEmpty()) {
            current.append(' ');
            nameEnded = true;
        }
    }

    private void readToken(char c) {
        if (current.isEmpty()) {
            firstLine = line;
            firstColumn = at - lineStart + 1;
        }
        int end = c == '"' ? endOfString() : c == '\'' ? endOfCharacter() : at + 1;
        current.append(text, at, end);
        at = end;
        if (c == ':' && mayBeLabel) {
            end();
        } else {
            // In a macro's body, a name may be made of parameters.
            mayBeLabel &= !nameEnded && (Scanner.isNamePart(c) || "\"\\()@".indexOf(c) >= 0);
        }
    }

    private int endOfString() {
        int end = at + 1;
        while (end < text.length() && text.charAt(end) != '"' && text.charAt(end) != '\n') {
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        return end < text.length() && text.charAt(end) == '"' ? end + 1 : Math.min(end, text.length());
    }

    private int endOfCharacter() {
        if (text.startsWith("\n", at + 1)) {
            return at + 1;
        }
        int end = Math.min(text.length(), at + (text.startsWith("\\", at + 1) ? 3 : 2));
        return text.startsWith("'", end) ? end + 1 : end;
    }

    private void end() {
        if (!current.isEmpty()) {
            found.add(
                    new Statement(current.toString().replaceFirst("(?<![ ']) ++$", ""), owner, firstLine, firstColumn));
        }
        current.setLength(0);
        mayBeLabel = true;
        nameEnded = false;
    }
}
