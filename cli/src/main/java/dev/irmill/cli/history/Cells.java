package dev.irmill.cli.history;

import dev.irmill.cli.console.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Spells the values in the service's answers for a table. A value that is null or absent is an empty cell. */
final class Cells {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

    private Cells() {}

    static String text(JsonNode value) {
        return value.isNull() || value.isMissingNode() ? "" : value.asString();
    }

    static String number(JsonNode value) {
        return value.isNumber() ? Words.number(value.asLong()) : "";
    }

    static String delta(long change) {
        return (change > 0 ? "+" : "") + Words.number(change);
    }

    static String nanos(JsonNode value) {
        if (!value.isNumber()) {
            return "";
        }
        Duration time = Duration.ofNanos(value.asLong());
        return time.toMillis() < 10
                ? String.format(Locale.ROOT, "%.1f ms", value.asDouble() / 1e6)
                : Words.duration(time);
    }

    static String time(JsonNode value) {
        return TIME.format(Instant.parse(value.asString()));
    }

    /** The most frequent of an object's counts, as in "fold ×3, merge ×1". */
    static String counts(JsonNode counts, int most) {
        return counts.properties().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().asLong()))
                .limit(most)
                .map(entry -> entry.getKey() + " ×" + number(entry.getValue()))
                .collect(Collectors.joining(", "));
    }

    static String options(JsonNode batch) {
        JsonNode options = batch.path("options");
        String passes = text(options.path("passes"));
        String level = passes.isEmpty() ? "-O" + options.path("opt") : passes.split(",", -1).length + "-pass list";
        return Stream.of(
                        text(options.path("toolchain")),
                        level,
                        text(options.path("target")),
                        text(options.path("mcpu")))
                .filter(word -> !word.isEmpty())
                .collect(Collectors.joining(" "));
    }

    /** Such as "batch 7 (nightly, -O2)". */
    static String title(JsonNode batch) {
        String label = Words.printable(text(batch.path("label")));
        return "batch " + batch.path("id") + " (" + (label.isEmpty() ? "" : label + ", ") + options(batch) + ")";
    }
}
