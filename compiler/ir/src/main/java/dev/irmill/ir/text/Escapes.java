package dev.irmill.ir.text;

import java.util.HexFormat;

/** Undoes the escapes in strings and names: a backslash and then two hex digits, or another backslash. */
final class Escapes {
    private Escapes() {}

    static byte[] decode(byte[] source, int from, int to) {
        int length = 0;
        for (int at = from; at < to; at += escapeLength(source, at, to)) {
            length++;
        }
        byte[] bytes = new byte[length];
        int at = from;
        for (int i = 0; i < length; i++) {
            int step = escapeLength(source, at, to);
            bytes[i] = step < 3
                    ? source[at]
                    : (byte) (HexFormat.fromHexDigit(source[at + 1]) << 4 | HexFormat.fromHexDigit(source[at + 2]));
            at += step;
        }
        return bytes;
    }

    /** How many bytes of text stand for the next byte of a string. */
    private static int escapeLength(byte[] source, int at, int end) {
        if (source[at] != '\\' || at + 1 == end) {
            return 1;
        }
        if (source[at + 1] == '\\') {
            return 2;
        }
        return at + 2 < end && HexFormat.isHexDigit(source[at + 1]) && HexFormat.isHexDigit(source[at + 2]) ? 3 : 1;
    }
}
