package dev.irmill.results.query;

import dev.irmill.pipeline.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code WHERE} clause in the making. Users' text goes into its arguments, never into its SQL. */
final class Conditions {
    private final List<String> clauses = new ArrayList<>();
    private final List<Object> arguments = new ArrayList<>();

    /** Adds a condition with one placeholder, unless its argument is null. */
    Conditions add(String clause, @Nullable Object argument) {
        return argument == null ? this : add(clause, List.of(argument));
    }

    Conditions add(String clause, List<?> values) {
        clauses.add(clause);
        for (Object value : values) {
            arguments.add(value instanceof String text ? Texts.storable(text, Integer.MAX_VALUE) : value);
        }
        return this;
    }

    boolean isEmpty() {
        return clauses.isEmpty();
    }

    String sql() {
        return clauses.isEmpty() ? "true" : String.join(" AND ", clauses);
    }

    List<Object> arguments() {
        return arguments;
    }
}
