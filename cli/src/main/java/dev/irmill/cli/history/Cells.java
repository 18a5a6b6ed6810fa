package dev.irmill.cli.history;

import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.summary.Figure;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells the values in the service's answers for a table. */
final class Cells {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

    private Cells() {}

    /** Empty if it was not measured. */
    static String figure(Figure figure, @Nullable Long value) {
        if (value == null) {
            return "";
        }
        return figure.isTime() ? nanos(value) : Words.number(value);
    }

    static String delta(long change) {
        return (change > 0 ? "+" : "") + Words.number(change);
    }

    /** In per cent; empty if there is no base for that. */
    static String change(long base, long head) {
        return base == 0 ? "" : String.format(Locale.ROOT, "%+.2f%%", 100.0 * (head - base) / base);
    }

    static String abbreviate(String text, int longest) {
        return text.length() <= longest ? text : text.substring(0, longest) + "…";
    }

    /** A listing, with a comment on each line that has mangled names. */
    static String explained(String listing) {
        StringBuilder out = new StringBuilder();
        listing.lines().forEach(line -> {
            Collection<String> meanings = Demangler.namesIn(line).values();
            out.append(line)
                    .append(meanings.isEmpty() ? "" : "  ; " + String.join("; ", meanings))
                    .append('\n');
        });
        return out.toString();
    }

    static String nanos(long nanos) {
        Duration time = Duration.ofNanos(nanos);
        return time.toMillis() < 10 ? String.format(Locale.ROOT, "%.1f ms", nanos / 1e6) : Words.duration(time);
    }

    static String time(Instant instant) {
        return TIME.format(instant);
    }

    /** The most frequent of some counts, as in "fold ×3, merge ×1". */
    static String counts(Map<String, ? extends Number> counts, int most) {
        return counts.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().longValue()))
                .limit(most)
                .map(entry ->
                        entry.getKey() + " ×" + Words.number(entry.getValue().longValue()))
                .collect(Collectors.joining(", "));
    }

    /** The compiler, the level or the length of the pass list, and what else is not as usual. */
    static String options(CompileOptions options) {
        String passes = options.passes();
        StringJoiner words = new StringJoiner(" ");
        if (options.usesToolchain()) {
            words.add(options.toolchain());
        }
        words.add(passes == null ? options.flag(BatchOption.OPT) : passes.split(",", -1).length + "-pass list");
        for (BatchOption option : options.refinements()) {
            if (option != BatchOption.PASSES) {
                words.add(option.type() == BatchOption.Type.TEXT ? options.text(option) : options.flag(option));
            }
        }
        return words.toString();
    }

    /** Such as "batch 7 (nightly, -O2)". */
    static String title(Batch batch) {
        String label = Words.printable(batch.label());
        return "batch " + batch.id() + " (" + (label.isEmpty() ? "" : label + ", ") + options(batch.options()) + ")";
    }
}
