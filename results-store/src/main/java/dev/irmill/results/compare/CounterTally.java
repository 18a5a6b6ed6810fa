package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.summary.Counters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sums what two toolchains counted, over the modules for which both did. */
final class CounterTally {
    private static final String ALL = "";
    private static final String TOP = ".";

    private static final Comparator<Comparison.Counter> LARGEST_FIRST = Comparator.comparingDouble(
                    (Comparison.Counter counter) -> -Math.abs(counter.head() - counter.base())
                            / (double) Math.max(counter.base(), counter.head()))
            .thenComparing(Comparison.Counter::name);

    private final Map<String, Comparison.Total> counters = new HashMap<>();
    private final Map<String, Scatter> cpuByFolder = new TreeMap<>();
    private final Map<String, Scatter> instructionsByFolder = new TreeMap<>();

    /** Sums over pairs of costs, and over their squares and products. */
    private record Scatter(int count, long base, long head, double baseSquares, double headSquares, double products) {
        static Scatter of(long base, long head) {
            return new Scatter(1, base, head, (double) base * base, (double) head * head, (double) base * head);
        }

        Scatter plus(Scatter other) {
            return new Scatter(
                    count + other.count,
                    base + other.base,
                    head + other.head,
                    baseSquares + other.baseSquares,
                    headSquares + other.headSquares,
                    products + other.products);
        }

        /** Twice the standard error of a ratio of sums, from each pair's distance to that ratio. */
        @Nullable
        Double spread() {
            if (count < 2 || base == 0) {
                return null;
            }
            double ratio = (double) head / base;
            double residuals = Math.max(0, headSquares - 2 * ratio * products + ratio * ratio * baseSquares);
            return 2 * Math.sqrt(residuals * count / (count - 1)) / base;
        }
    }

    void add(String module, Map<String, Long> base, Map<String, Long> head) {
        base.forEach((name, value) -> counters.merge(name, new Comparison.Total(value, 0), Comparison.Total::plus));
        head.forEach((name, value) -> counters.merge(name, new Comparison.Total(0, value), Comparison.Total::plus));
        String folder = module.contains("/") ? module.substring(0, module.indexOf('/')) : TOP;
        addCost(cpuByFolder, folder, base.get(Counters.CPU_NANOS), head.get(Counters.CPU_NANOS));
        addCost(instructionsByFolder, folder, base.get(Counters.INSTRUCTIONS), head.get(Counters.INSTRUCTIONS));
    }

    private static void addCost(Map<String, Scatter> sums, String folder, @Nullable Long base, @Nullable Long head) {
        if (base != null && head != null) {
            sums.merge(ALL, Scatter.of(base, head), Scatter::plus);
            sums.merge(folder, Scatter.of(base, head), Scatter::plus);
        }
    }

    void addAll(CounterTally later) {
        later.counters.forEach((name, total) -> counters.merge(name, total, Comparison.Total::plus));
        later.cpuByFolder.forEach((folder, sums) -> cpuByFolder.merge(folder, sums, Scatter::plus));
        later.instructionsByFolder.forEach((folder, sums) -> instructionsByFolder.merge(folder, sums, Scatter::plus));
    }

    /** Whether the runs were measured, and a toolchain printed no statistic. */
    boolean lacksStatistics() {
        List<Comparison.Total> statistics = counters.entrySet().stream()
                .filter(counter -> !Counters.isCost(counter.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        return !counters.isEmpty()
                && (statistics.stream().allMatch(total -> total.base() == 0)
                        || statistics.stream().allMatch(total -> total.head() == 0));
    }

    List<Comparison.Counter> differing() {
        List<Comparison.Counter> differing = new ArrayList<>();
        if (!lacksStatistics()) {
            counters.forEach((name, total) -> {
                if (total.base() != total.head() && !Counters.isCost(name)) {
                    differing.add(new Comparison.Counter(name, total.base(), total.head()));
                }
            });
        }
        differing.sort(LARGEST_FIRST);
        return differing;
    }

    List<Comparison.Cost> costs() {
        boolean counted = countOf(instructionsByFolder) == countOf(cpuByFolder);
        String unit = counted ? Comparison.Cost.INSTRUCTIONS : Comparison.Cost.CPU_NANOS;
        List<Comparison.Cost> costs = new ArrayList<>();
        (counted ? instructionsByFolder : cpuByFolder)
                .forEach((folder, sums) -> costs.add(
                        new Comparison.Cost(folder, sums.count(), unit, sums.base(), sums.head(), sums.spread())));
        return costs;
    }

    private static int countOf(Map<String, Scatter> byFolder) {
        Scatter all = byFolder.get(ALL);
        return all == null ? 0 : all.count();
    }
}
