package dev.irmill.results.query;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.results.Problems;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/**
 * What a list of batches is narrowed to. An empty part counts as not given.
 *
 * @param state running, done or cancelled
 * @param since the earliest time of submission: a date, a time with its offset, or an age such as 7d
 * @param until the same, for the time before which it was submitted
 * @param match how the label matches: exact, the default, or part, which ignores case
 */
@ParameterObject
record BatchFilter(
        @Nullable String label,
        @Nullable String state,
        @Nullable String since,
        @Nullable String until,
        @Nullable String match) {
    private static final List<String> STATES = List.of(Batch.RUNNING, Batch.DONE, Batch.CANCELLED);
    private static final Pattern AGE = Pattern.compile("([0-9]{1,5})([mhd])");

    BatchFilter {
        label = Filter.given(label);
        state = Filter.given(state);
        since = Filter.given(since);
        until = Filter.given(until);
    }

    /** The conditions on a row of {@code batch}. */
    Conditions conditions() {
        boolean byParts =
                Filter.PART.equals(Filter.oneOf("match", Filter.given(match), List.of(Filter.EXACT, Filter.PART)));
        return new Conditions()
                .add("label = ?", byParts ? null : label)
                .add("label ILIKE ?", byParts && label != null ? "%" + NameMatch.likePattern(label) + "%" : null)
                .add("state = ?", Filter.oneOf("state", state, STATES))
                .add("created_at >= ?", parseTime("since", since))
                .add("created_at < ?", parseTime("until", until));
    }

    private static @Nullable OffsetDateTime parseTime(String parameter, @Nullable String text) {
        if (text == null) {
            return null;
        }
        Matcher age = AGE.matcher(text);
        if (age.matches()) {
            ChronoUnit unit = switch (age.group(2)) {
                case "m" -> ChronoUnit.MINUTES;
                case "h" -> ChronoUnit.HOURS;
                default -> ChronoUnit.DAYS;
            };
            return OffsetDateTime.now(ZoneOffset.UTC).minus(Long.parseLong(age.group(1)), unit);
        }
        try {
            // A plus sign that was not escaped arrives as a space.
            return text.contains("T")
                    ? OffsetDateTime.parse(text.replace(' ', '+'))
                    : LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw Problems.badRequest(parameter + " must be like 2026-03-01, 2026-03-01T09:00:00Z, 90m, 12h or 7d");
        }
    }
}
