package dev.irmill.pipeline.summary;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one pass did in all, to a module or a batch.
 *
 * @param changes how often it changed a function
 * @param instructionsRemoved negative if it added more than it removed
 * @param rules how often each rule fired
 */
public record PassTotal(String pass, long nanos, long changes, long instructionsRemoved, Map<String, Long> rules) {
    /** Sums totals by pass. */
    public static final class Sums {
        private final Map<String, Sum> sums = new HashMap<>();

        public void add(String pass, long nanos, long changes, long removed, Map<String, ? extends Number> rules) {
            Sum sum = sums.computeIfAbsent(pass, unused -> new Sum());
            sum.nanos += nanos;
            sum.changes += changes;
            sum.removed += removed;
            rules.forEach((rule, count) -> sum.rules.merge(rule, count.longValue(), Long::sum));
        }

        public void add(PassTotal total) {
            add(total.pass, total.nanos, total.changes, total.instructionsRemoved, total.rules);
        }

        /** The totals, by the passes' names. */
        public List<PassTotal> toList() {
            List<PassTotal> totals = new ArrayList<>();
            new TreeMap<>(sums)
                    .forEach((pass, sum) -> totals.add(
                            new PassTotal(pass, sum.nanos, sum.changes, sum.removed, new TreeMap<>(sum.rules))));
            return totals;
        }
    }

    private static final class Sum {
        private final Map<String, Long> rules = new HashMap<>();
        private long nanos;
        private long changes;
        private long removed;
    }
}
