package dev.irmill.it.search;

import static java.util.stream.Collectors.groupingBy;

import dev.irmill.it.search.write.Dice;
import dev.irmill.opt.examples.Example;
import dev.irmill.opt.peephole.rules.DeclaredRule;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What can be aimed at, by the names under which it is counted. */
record Targets(
        Map<String, List<DeclaredRule>> peepholes,
        Map<String, List<Rule>> selections,
        Map<String, List<Example>> rewrites) {
    private static final int PER_PROGRAM = 3;

    /** @param root the folder of the project */
    static Targets all(Path root) throws IOException {
        return new Targets(
                byName(DeclaredRule.all(), DeclaredRule::name),
                byName(RuleBook.forOperations(), Rule::text),
                byName(Example.in(root.resolve("compiler/opt")), Example::name));
    }

    private static <T> Map<String, List<T>> byName(List<T> all, Function<T, String> name) {
        return all.stream().collect(groupingBy(name, TreeMap::new, Collectors.toList()));
    }

    /** A few of each kind, of those that have fired least. */
    Targets next(Coverage coverage, Dice dice) {
        return new Targets(
                next(peepholes, coverage, dice), next(selections, coverage, dice), next(rewrites, coverage, dice));
    }

    private static <T> Map<String, T> next(Map<String, T> all, Coverage coverage, Dice dice) {
        Map<String, T> chosen = new TreeMap<>();
        coverage.aim(List.copyOf(all.keySet()), PER_PROGRAM, dice).forEach(name -> chosen.put(name, all.get(name)));
        return chosen;
    }
}
