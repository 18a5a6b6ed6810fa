package dev.irmill.opt.machine;

import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the attribute {@code target-features}. */
public final class Features {
    private Features() {}

    /** Whether each feature that is named is on, in the order of their last mentions, which are those that count. */
    public static Map<String, Boolean> parse(String list) {
        Map<String, Boolean> features = new LinkedHashMap<>();
        for (String entry : list.split(",", -1)) {
            if (entry.startsWith("+") || entry.startsWith("-")) {
                features.remove(entry.substring(1));
                features.put(entry.substring(1), entry.startsWith("+"));
            }
        }
        return features;
    }
}
