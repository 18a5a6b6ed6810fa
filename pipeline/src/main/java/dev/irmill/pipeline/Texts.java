package dev.irmill.pipeline;

/** Makes text that came from a module fit to store. */
public final class Texts {
    private static final char REPLACEMENT = '\uFFFD';

    private Texts() {}

    /** The text without NUL, which PostgreSQL refuses, and cut to at most that many characters. */
    public static String storable(String text, int maxLength) {
        String clean = text.replace('\0', REPLACEMENT);
        if (clean.length() <= maxLength) {
            return clean;
        }
        int end = Character.isLowSurrogate(clean.charAt(maxLength - 1)) ? maxLength - 2 : maxLength - 1;
        return clean.substring(0, end) + "…";
    }
}
