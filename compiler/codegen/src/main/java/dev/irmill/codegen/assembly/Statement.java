package dev.irmill.codegen.assembly;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Names;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * One label, directive or instruction, without comments. What a macro expands to keeps the place of the macro's body.
 *
 * @param owner whose text it is, such as {@code inline assembly in function @f}
 * @param line counted from 1 in that text, as is the column
 */
record Statement(String text, String owner, int line, int column) {
    private static final int LONGEST_QUOTATION = 120;

    /** The directive that it starts with, in lower case; empty if it is none. */
    String directive() {
        if (text.charAt(0) != '.' || text.endsWith(":")) {
            return "";
        }
        int end = 1;
        while (end < text.length() && Scanner.isNamePart(text.charAt(end))) {
            end++;
        }
        return text.substring(0, end).toLowerCase(Locale.ROOT);
    }

    CompileException error(String problem) {
        return failure(FailureKind.INVALID_INPUT, 0, problem);
    }

    CompileException failure(FailureKind kind, int position, String problem) {
        String place = owner + ", line " + line + ", column " + (column + position);
        return new CompileException(kind, place + ": " + shown(problem) + ", in `" + shown(text) + "`", null, null);
    }

    private static String shown(String bytes) {
        String cut = bytes.length() > LONGEST_QUOTATION ? bytes.substring(0, LONGEST_QUOTATION) + "..." : bytes;
        return new String(Names.bytes(cut), StandardCharsets.UTF_8).replaceAll("[\\s\\p{Cntrl}]+", " ");
    }
}
