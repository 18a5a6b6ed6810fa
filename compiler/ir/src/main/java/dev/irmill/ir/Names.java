package dev.irmill.ir;

import java.nio.charset.StandardCharsets;

/** Converts between the IR's byte strings, which hold one byte in each {@code char}, and ordinary text. */
public final class Names {
    private static final String UNNAMED = "unnamed#";

    private Names() {}

    /** The name as people should read it. */
    public static String display(String name) {
        return new String(bytes(name), StandardCharsets.UTF_8);
    }

    /** The IR's form of a name that a person typed. */
    public static String fromText(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** What a pass log calls a function that has no name, by its place among the definitions that have none. */
    public static String ofUnnamed(int place) {
        return UNNAMED + place;
    }

    /** The place that {@link #ofUnnamed} was given; negative for any other name. */
    public static int placeOfUnnamed(String name) {
        String place = name.startsWith(UNNAMED) ? name.substring(UNNAMED.length()) : "";
        return !place.isEmpty() && place.matches("\\d{1,9}") ? Integer.parseInt(place) : -1;
    }

    public static byte[] bytes(String name) {
        return name.getBytes(StandardCharsets.ISO_8859_1);
    }
}
