package dev.irmill.cli.console;

import java.time.Duration;
import java.util.StringJoiner;

/** Phrasing that several commands share. */
public final class Words {
    private Words() {}

    /** Such as "1 module" or "1,200 modules". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** Adds words such as "3 failed", unless the count is 0. */
    public static void addCount(StringJoiner phrases, long count, String what) {
        if (count > 0) {
            phrases.add(number(count) + " " + what);
        }
    }

    public static String number(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    public static String duration(Duration time) {
        if (time.toMinutes() >= 60) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        if (time.toMinutes() >= 1) {
            return time.toMinutes() + " min " + time.toSecondsPart() + " s";
        }
        if (time.toSeconds() >= 1) {
            long tenths = (time.toMillis() + 50) / 100;
            return tenths / 10 + "." + tenths % 10 + " s";
        }
        return time.toMillis() + " ms";
    }

    /**
     * The text with its control characters replaced, but for tabs and line ends, so that it cannot steer a terminal.
     */
    public static String printable(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (Character.isISOControl(characters[i]) && characters[i] != '\t' && characters[i] != '\n') {
                characters[i] = '\uFFFD';
            }
        }
        return new String(characters);
    }
}
