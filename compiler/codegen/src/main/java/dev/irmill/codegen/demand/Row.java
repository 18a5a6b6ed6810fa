package dev.irmill.codegen.demand;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a target does with some demands of one subject. {@link Subject} makes rows.
 *
 * @param names one that ends in {@code *} stands for all that begin so and have no row of their own
 * @param values those for which the row holds; empty for any
 */
public record Row(
        Subject subject,
        List<String> names,
        Verdict verdict,
        String reason,
        List<String> values,
        @Nullable Predicate<Demand> condition) {
    /** The three ways to treat a demand. */
    public enum Verdict {
        HONOURED,
        HARMLESS,
        REFUSED
    }

    /** The row for these values only, which are separated by commas. */
    public Row forValues(String some) {
        return new Row(subject, names, verdict, reason, Subject.split(some), condition);
    }

    /** The row for only those demands that pass a test. */
    public Row when(Predicate<Demand> test) {
        return new Row(subject, names, verdict, reason, values, test);
    }

    boolean covers(Demand demand) {
        return (values.isEmpty() || values.contains(demand.value())) && (condition == null || condition.test(demand));
    }
}
