package dev.irmill.cli.history;

import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * How much worse than its base a batch may be, as in {@code code-size=0.5%}.
 *
 * @param allowance an amount, or a percentage of the base's figure
 */
record Threshold(String name, double allowance, boolean percent) {
    static final String NAMES = "failures, functions, instructions, code-size, spills, vgprs, sgprs and compile-time";

    private static final Pattern SYNTAX = Pattern.compile("([a-z-]+)(?:[=>]\\+?([0-9]{1,15}(?:\\.[0-9]+)?)(%?))?");
    private static final Set<String> COUNTS = Set.of("failures", "functions");
    private static final Map<String, String> TOTALS = Map.of(
            "instructions", "instructions",
            "code-size", "codeSize",
            "spills", "spills",
            "vgprs", "vgprs",
            "sgprs", "sgprs",
            "compile-time", "compileNanos");

    static Threshold parse(String text) {
        Matcher match = SYNTAX.matcher(text.strip());
        if (!match.matches() || !(COUNTS.contains(match.group(1)) || TOTALS.containsKey(match.group(1)))) {
            throw new Refusal("--fail-on takes NAME, NAME=N or NAME=N%, not '" + text + "'; the names are " + NAMES);
        }
        double allowance = match.group(2) == null ? 0 : Double.parseDouble(match.group(2));
        Threshold threshold = new Threshold(match.group(1), allowance, "%".equals(match.group(3)));
        if (threshold.percent && COUNTS.contains(threshold.name)) {
            throw new Refusal("--fail-on " + threshold.name + " takes a count, not a percentage");
        }
        if (!threshold.percent && threshold.name.equals("compile-time")) {
            throw new Refusal("--fail-on compile-time takes a percentage, as in compile-time=20%");
        }
        return threshold;
    }

    /** What a comparison is over this threshold by, in words; null if it is within it. */
    @Nullable
    String breach(JsonNode comparison) {
        if (COUNTS.contains(name)) {
            long count = name.equals("failures")
                    ? comparison.at("/modules/newlyFailing").size()
                    : comparison.path("functionsDiffering").asLong();
            String what = name.equals("failures") ? "newly failing module" : "differing function";
            return count > allowance ? Words.count(count, what) + ", over the " + allowed() : null;
        }
        JsonNode total = comparison.path("totals").path(Objects.requireNonNull(TOTALS.get(name)));
        if (total.isMissingNode()) {
            // Passing in silence would leave a check in CI that cannot fail.
            throw new Refusal("--fail-on " + name + ": no module has that figure in both batches");
        }
        long base = total.path("base").asLong();
        long head = total.path("head").asLong();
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
