package dev.irmill.it.search;

import dev.irmill.ir.log.PassLog;
import dev.irmill.it.search.write.Dice;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** In how many programs each rewrite and selection rule has fired. A selection rule goes by its text. */
final class Coverage {
    /** So many tries in vain count as one success, so that a rule that is hard to reach does not take all the time. */
    private static final int PATIENCE = 4;

    private final Map<String, Integer> fired = new HashMap<>();
    private final Map<String, Integer> tried = new HashMap<>();

    static Set<String> namesIn(PassLog log) {
        return log.entries().stream()
                .flatMap(entry -> entry.rules().keySet().stream())
                .collect(Collectors.toSet());
    }

    void count(Set<String> names) {
        names.forEach(name -> fired.merge(name, 1, Integer::sum));
    }

    /** Chooses those that have been seen least, and notes that they are being tried. */
    List<String> aim(List<String> names, int count, Dice dice) {
        int start = dice.below(names.size());
        List<String> chosen = Stream.concat(
                        names.subList(start, names.size()).stream(), names.subList(0, start).stream())
                .sorted(Comparator.comparingInt(
                        name -> PATIENCE * fired.getOrDefault(name, 0) + tried.getOrDefault(name, 0)))
                .limit(count)
                .toList();
        chosen.forEach(name -> tried.merge(name, 1, Integer::sum));
        return chosen;
    }

    List<String> missing(Collection<String> names) {
        return names.stream().filter(name -> !fired.containsKey(name)).toList();
    }
}
