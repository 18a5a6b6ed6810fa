package dev.irmill.pipeline.text;

import dev.irmill.ir.Names;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How names are written in IR and in assembly. Texts hold one byte in each {@code char}. */
final class Spelling {
    private static final Pattern IR_ESCAPE = Pattern.compile("\\\\(\\\\|\\p{XDigit}{2})");
    private static final Pattern ASSEMBLY_ESCAPE = Pattern.compile("\\\\([0-7]{3}|.)");

    private Spelling() {}

    static String textOf(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    static boolean isDigit(char next) {
        return next >= '0' && next <= '9';
    }

    static boolean isInWord(char next) {
        boolean letter = (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z');
        return letter || isDigit(next) || next == '_' || next == '.' || next == '-' || next == '$' || next == '\\';
    }

    /** Where the word or the string that starts here ends. */
    static int endOfName(String text, int start) {
        if (text.startsWith("\"", start)) {
            int quote = text.indexOf('"', start + 1);
            return quote < 0 ? text.length() : quote + 1;
        }
        int end = start;
        while (end < text.length() && isInWord(text.charAt(end))) {
            end++;
        }
        return end;
    }

    static int endOfLine(String text, int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    static String nameInIr(String spelled) {
        return unquote(spelled, IR_ESCAPE, 16);
    }

    static String nameInAssembly(String spelled) {
        return unquote(spelled, ASSEMBLY_ESCAPE, 8);
    }

    /** A name as people read it. An escape is a byte's number in that radix, or else a character as it stands. */
    private static String unquote(String name, Pattern escape, int radix) {
        if (name.length() < 2 || !name.startsWith("\"")) {
            return Names.display(name);
        }
        String bytes = escape.matcher(name.substring(1, name.length() - 1)).replaceAll(match -> {
            String code = match.group(1);
            String character = code.length() == 1 ? code : Character.toString(Integer.parseInt(code, radix));
            return Matcher.quoteReplacement(character);
        });
        return Names.display(bytes);
    }
}
