package dev.irmill.cli.history;

import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.summary.Figure;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much worse than its base a batch may be, as in {@code code-size=0.5%}.
 *
 * @param figure null for the {@link #COUNTS}
 * @param allowance an amount, or a percentage of the base's figure
 */
record Threshold(String name, @Nullable Figure figure, double allowance, boolean percent) {
    private static final String FAILURES = "failures";
    private static final List<String> COUNTS = List.of(FAILURES, "functions");

    private static final Pattern SYNTAX = Pattern.compile("([a-z0-9-]+)(?:[=>]\\+?([0-9]{1,15}(?:\\.[0-9]+)?)(%?))?");
    /** What a threshold can be set on. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(COUNTS.stream(), Figure.COMPARED.stream().map(Figure::threshold))
                    .iterator();
        }
    }

    static Threshold parse(String text) {
        Matcher match = SYNTAX.matcher(text.strip());
        String name = match.matches() ? match.group(1) : "";
        Figure figure = Figure.COMPARED.stream()
                .filter(each -> each.threshold().equals(name))
                .findFirst()
                .orElse(null);
        if (figure == null && !COUNTS.contains(name)) {
            throw new Refusal("--fail-on takes NAME, NAME=N or NAME=N%, not '" + text + "'; the names are "
                    + String.join(", ", new Names()));
        }
        boolean percent = "%".equals(match.group(3));
        if (percent && figure == null) {
            throw new Refusal("--fail-on " + name + " takes a count, not a percentage");
        }
        if (!percent && figure != null && figure.isTime()) {
            throw new Refusal("--fail-on " + name + " takes a percentage, as in " + name + "=20%");
        }
        return new Threshold(name, figure, match.group(2) == null ? 0 : Double.parseDouble(match.group(2)), percent);
    }

    /** What a comparison is over this threshold by, in words; null if it is within it. */
    @Nullable
    String breach(Comparison comparison) {
        if (figure == null) {
            boolean failures = name.equals(FAILURES);
            long count = failures ? comparison.modules().newlyFailing().size() : comparison.functionsDiffering();
            String what = failures ? "newly failing module" : "differing function";
            return count > allowance ? Words.count(count, what) + ", over the " + allowed() : null;
        }
        Comparison.Total total = comparison.totals().get(figure.key());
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

    private String allowed() {
        return BigDecimal.valueOf(allowance).stripTrailingZeros().toPlainString() + (percent ? "%" : "") + " allowed";
    }
}
