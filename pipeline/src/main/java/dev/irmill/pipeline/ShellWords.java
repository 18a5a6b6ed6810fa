package dev.irmill.pipeline;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells words for commands that are shown to a user, who may paste them into a shell. */
public final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

    private ShellWords() {}

    /** A command's last words, after a {@code --} if one of them could be taken for a flag. */
    public static String operands(String... words) {
        String quoted = Stream.of(words).map(ShellWords::quote).collect(Collectors.joining(" "));
        return Stream.of(words).anyMatch(word -> word.startsWith("-")) ? "-- " + quoted : quoted;
    }

    public static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
