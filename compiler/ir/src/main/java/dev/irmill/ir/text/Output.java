package dev.irmill.ir.text;

import dev.irmill.ir.CompileException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing array of bytes that text is written to. Strings hold one byte in each {@code char}. */
final class Output {
    private static final byte[] HEX_DIGITS = "0123456789ABCDEF".getBytes(StandardCharsets.ISO_8859_1);
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 16;

    private byte[] bytes;
    private int size;

    Output(int capacity) {
        bytes = new byte[capacity];
    }

    int size() {
        return size;
    }

    /** A copy of what has been written from this size on. */
    byte[] since(int start) {
        return Arrays.copyOfRange(bytes, start, size);
    }

    private void reserve(int more) {
        if (bytes.length - size < more) {
            grow(more);
        }
    }

    private void grow(int more) {
        long needed = (long) size + more;
        if (needed > LARGEST_ARRAY) {
            throw CompileException.limit("the module's text would be past the limit of 2 GB");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(LARGEST_ARRAY, Math.max(needed, 2L * bytes.length)));
    }

    Output put(char next) {
        reserve(1);
        bytes[size++] = (byte) next;
        return this;
    }

    @SuppressWarnings("deprecation") // this getBytes drops each char's high byte, which is the encoding here
    Output put(String text) {
        int length = text.length();
        reserve(length);
        text.getBytes(0, length, bytes, size);
        size += length;
        return this;
    }

    Output put(byte[] text) {
        reserve(text.length);
        System.arraycopy(text, 0, bytes, size, text.length);
        size += text.length;
        return this;
    }

    Output comma() {
        reserve(2);
        bytes[size++] = ',';
        bytes[size++] = ' ';
        return this;
    }

    Output number(long value) {
        if (value < 0 || value > Integer.MAX_VALUE) {
            return put(Long.toString(value));
        }
        int left = (int) value;
        int digits = 1;
        for (long bound = 10; left >= bound; bound *= 10) {
            digits++;
        }
        reserve(digits);
        for (int at = size + digits - 1; at >= size; at--) {
            bytes[at] = (byte) ('0' + left % 10);
            left /= 10;
        }
        size += digits;
        return this;
    }

    /** Writes a name without its sigil, in quotes if it needs them. */
    Output name(String name) {
        int start = size;
        put(name);
        boolean plain = size > start && (bytes[start] < '0' || bytes[start] > '9');
        for (int at = start; at < size; at++) {
            plain &= Lexer.isNameByte(bytes[at]) && bytes[at] != '$';
        }
        if (!plain) {
            size = start;
            quoted(name);
        }
        return this;
    }

    /** Writes the name of named metadata or of an attachment, which has escapes and no quotes. */
    Output metadataName(String name) {
        put('!');
        for (int i = 0; i < name.length(); i++) {
            char next = name.charAt(i);
            if (Lexer.isNameByte(next) && (i > 0 || !Character.isDigit(next))) {
                put(next);
            } else {
                escape(next);
            }
        }
        return this;
    }

    Output quoted(String text) {
        int start = put('"').size;
        put(text);
        int plain = start;
        while (plain < size && isPlainInString(bytes[plain])) {
            plain++;
        }
        size = plain;
        for (int i = plain - start; i < text.length(); i++) {
            putInString(text.charAt(i));
        }
        return put('"');
    }

    private static boolean isPlainInString(int next) {
        return next >= ' ' && next <= '~' && next != '"' && next != '\\';
    }

    Output quoted(byte[] text) {
        put('"');
        for (byte next : text) {
            putInString(next & 0xFF);
        }
        return put('"');
    }

    private void putInString(int next) {
        if (next == '\\') {
            put("\\\\");
        } else if (isPlainInString(next)) {
            put((char) next);
        } else {
            escape(next);
        }
    }

    private void escape(int value) {
        reserve(3);
        bytes[size++] = '\\';
        bytes[size++] = HEX_DIGITS[value >> 4 & 0xF];
        bytes[size++] = HEX_DIGITS[value & 0xF];
    }
}
