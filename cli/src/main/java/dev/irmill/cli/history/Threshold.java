package dev.irmill.cli.history;

import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.summary.Figure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How much worse than its base a batch may be, as in {@code code-size=0.5%}.
 *
 * @param figure null for the {@link #COUNTS} and the {@link #COST}
 * @param allowance an amount, or a percentage of the base's figure
 */
record Threshold(String name, @Nullable Figure figure, double allowance, boolean percent) {
    private static final String FAILURES = "failures";
    private static final String FUNCTIONS = "functions";
    private static final String COST = "cost";
    private static final List<String> COUNTS = List.of(FAILURES, FUNCTIONS, "globals");

    private static final Pattern SYNTAX = Pattern.compile("([a-z0-9-]+)(?:[=>]\\+?([0-9]{1,15}(?:\\.[0-9]+)?)(%?))?");
    /** What a threshold can be set on. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            List<String> names = new ArrayList<>(COUNTS);
            Figure.COMPARED.forEach(figure -> names.add(figure.threshold()));
            names.add(COST);
            return names.iterator();
        }
    }

    static Threshold parse(String text) {
        Matcher match = SYNTAX.matcher(text.strip());
        String name = match.matches() ? match.group(1) : "";
        Figure figure = Figure.COMPARED.stream()
                .filter(each -> each.threshold().equals(name))
                .findFirst()
                .orElse(null);
        if (figure == null && !COUNTS.contains(name) && !name.equals(COST)) {
            throw new Refusal("--fail-on takes NAME, NAME=N or NAME=N%, not '" + text + "'; the names are "
                    + String.join(", ", new Names()));
        }
        boolean percent = "%".equals(match.group(3));
        if (percent && COUNTS.contains(name)) {
            throw new Refusal("--fail-on " + name + " takes a count, not a percentage");
        }
        if (!percent && (name.equals(COST) || (figure != null && figure.isTime()))) {
            throw new Refusal("--fail-on " + name + " takes a percentage, as in " + name + "=20%");
        }
        return new Threshold(name, figure, match.group(2) == null ? 0 : Double.parseDouble(match.group(2)), percent);
    }

    /** What a comparison is over this threshold by, in words; null if it is within it. */
    @Nullable
    String breach(Comparison comparison) {
        if (COUNTS.contains(name)) {
            return switch (name) {
                case FAILURES -> excess(comparison.modules().newlyFailing().size(), "newly failing module");
                case FUNCTIONS -> excess(comparison.functionsDiffering(), "differing function");
                default -> excess(comparison.globalsDiffering(), "differing global");
            };
        }
        Comparison.Total total =
                figure == null ? costOf(comparison) : comparison.totals().get(figure.key());
        if (total == null) {
            // Passing in silence would leave a check in CI that cannot fail.
            throw new Refusal("--fail-on " + name + ": no module has that figure in both batches");
        }
        long base = total.base();
        long head = total.head();
        if (head - base <= (percent ? base * allowance / 100 : allowance)) {
            return null;
        }
        return name + " grew from " + Words.number(base) + " to " + Words.number(head) + ", by more than the "
                + allowed();
    }

    private @Nullable String excess(long count, String what) {
        return count > allowance ? Words.count(count, what) + ", over the " + allowed() : null;
    }

    private static Comparison.@Nullable Total costOf(Comparison comparison) {
        return comparison.costs().stream()
                .findFirst()
                .map(all -> new Comparison.Total(all.base(), all.head()))
                .orElse(null);
    }

    private String allowed() {
        return BigDecimal.valueOf(allowance).stripTrailingZeros().toPlainString() + (percent ? "%" : "") + " allowed";
    }
}
