package dev.irmill.cli.tools;

import java.util.Set;

/** LLVM's tools take each flag with one dash or two. Ours declare one spelling, and the others are turned into it. */
public final class LlvmSpelling {
    private static final Set<String> COMMON_FLAGS = Set.of("-help", "-stack-trace");

    private LlvmSpelling() {}

    public static String[] normalize(String[] arguments) {
        String[] words = arguments.clone();
        for (int i = 0; i < words.length && !words[i].equals("--"); i++) {
            String word = words[i].startsWith("--") ? words[i].substring(1) : words[i];
            if (word.startsWith("-O=")) {
                word = "-O" + word.substring("-O=".length());
            }
            words[i] = COMMON_FLAGS.contains(word) ? "-" + word : word;
        }
        return words;
    }
}
