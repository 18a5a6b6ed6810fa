package dev.irmill.opt.machine;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The names of x86-64 processors, and the features of each. The table is {@code processors.txt}. */
public final class Processors {
    private static final String BASELINE = "x86-64";
    private static final Map<String, Long> FEATURES = read();

    private Processors() {}

    private static Map<String, Long> read() {
        Map<String, Long> table = new LinkedHashMap<>();
        try (InputStream in = Objects.requireNonNull(Processors.class.getResourceAsStream("processors.txt"))) {
            new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .forEach(line -> add(line, table));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Collections.unmodifiableMap(table);
    }

    private static void add(String line, Map<String, Long> table) {
        int colon = line.indexOf(':');
        long features = Feature.BASE.bit();
        for (String word : line.substring(colon + 2).split(" ", -1)) {
            features = word.startsWith("+")
                    ? Objects.requireNonNull(Feature.named(word.substring(1))).addedTo(features)
                    : Objects.requireNonNull(table.get(word));
        }
        for (String name : line.substring(0, colon).split(" ", -1)) {
            table.put(name, features);
        }
    }

    /** Each processor's set of features. Of those that have the same, the usual name comes first. */
    public static Map<String, Long> all() {
        return FEATURES;
    }

    /** The empty name is the baseline's. */
    public static boolean isKnown(String name) {
        return name.isEmpty() || FEATURES.containsKey(name);
    }

    /** A batch of both targets has one {@code --mcpu}, which then is for its kernels. */
    public static boolean isGpu(String name) {
        return name.startsWith("gfx");
    }

    /** Those of the baseline for any other name. */
    public static long featuresOf(String name) {
        return Objects.requireNonNull(FEATURES.get(FEATURES.containsKey(name) ? name : BASELINE));
    }
}
