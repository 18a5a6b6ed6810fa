package dev.irmill.results.query;

import dev.irmill.pipeline.summary.SearchKeys;
import dev.irmill.results.Problems;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a list is narrowed to. Every part that is given must hold; an empty one counts as not given.
 *
 * @param module a name, in which {@code *} matches anything
 * @param pass one that changed the function, or something in the module
 * @param since a batch's time of submission: a date, a time with its offset, or an age such as {@code 7d}
 */
public record Filter(
        @Nullable Long batch,
        @Nullable String label,
        @Nullable String state,
        @Nullable String kind,
        @Nullable String target,
        @Nullable String module,
        @Nullable String function,
        @Nullable String pass,
        @Nullable String rule,
        @Nullable Boolean spills,
        @Nullable String since,
        @Nullable String until) {

    private static final Pattern AGE = Pattern.compile("([0-9]{1,5})([mhd])");

    public Filter {
        label = given(label);
        state = given(state);
        kind = given(kind);
        target = given(target);
        module = given(module);
        function = given(function);
        pass = given(pass);
        rule = given(rule);
        since = given(since);
        until = given(until);
    }

    private static @Nullable String given(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }

    /** All modules of a batch that are in a state, or in any. */
    public static Filter ofBatch(long batch, @Nullable String state) {
        return new Filter(batch, null, state, null, null, null, null, null, null, null, null, null);
    }

    Filter within(long id) {
        return new Filter(id, label, state, kind, target, module, function, pass, rule, spills, since, until);
    }

    boolean wantsSpills() {
        return Boolean.TRUE.equals(spills);
    }

    /** The search keys that a module's results must have between them, the one that is usually rarest first. */
    List<Long> keys() {
        List<Long> keys = new ArrayList<>();
        if (function != null) {
            keys.add(SearchKeys.function(function));
        }
        if (rule != null) {
            keys.add(SearchKeys.rule(rule));
        }
        if (wantsSpills()) {
            keys.add(SearchKeys.spills());
        }
        if (pass != null) {
            keys.add(SearchKeys.pass(pass));
        }
        return keys;
    }

    /** The conditions on a row of {@code batch}. */
    Conditions onBatch() {
        return new Conditions()
                .add("label = ?", label)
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

    /** The value, if it is null or among the choices. A misspelled one would otherwise just find nothing. */
    public static @Nullable String oneOf(String parameter, @Nullable String value, List<String> choices) {
        if (value != null && !choices.contains(value)) {
            throw Problems.badRequest(parameter + " must be one of " + String.join(", ", choices));
        }
        return value;
    }
}
