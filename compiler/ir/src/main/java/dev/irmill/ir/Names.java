package dev.irmill.ir;

import java.nio.charset.StandardCharsets;

/** Converts between the IR's byte strings, which hold one byte in each {@code char}, and ordinary text. */
public final class Names {
    private Names() {}

    /** The name as people should read it. */
    public static String display(String name) {
        return new String(bytes(name), StandardCharsets.UTF_8);
    }

    /** The IR's form of a name that a person typed. */
    public static String fromText(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    public static byte[] bytes(String name) {
        return name.getBytes(StandardCharsets.ISO_8859_1);
    }
}
