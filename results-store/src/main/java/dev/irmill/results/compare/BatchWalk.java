package dev.irmill.results.compare;

import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.results.compare.ComparedRows.Module;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.StoredModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One comparison. It matches the batches' modules by name, and then goes through the matches a part at a time, in
 * parallel, so that the database reads one part while another is compared.
 */
final class BatchWalk {
    private static final int MODULES_PER_PART = 250;

    /** A module in the two batches. It is null in one that lacks it. */
    private record Match(@Nullable Module base, @Nullable Module head) {}

    private final BatchPair batches;
    private final ComparedRows rows;
    private final ModuleSearch modules;
    private final ModuleComparer comparer;

    /** Trails are most of a result's bytes. They are read with the rest only while most modules turn out to differ. */
    private volatile boolean mostDiffer;

    BatchWalk(BatchPair batches, ComparedRows rows, ModuleSearch modules, ModuleComparer comparer) {
        this.batches = batches;
        this.rows = rows;
        this.modules = modules;
        this.comparer = comparer;
    }

    Differences run(ChangeDetails details) {
        List<Match> matches = match();
        Tally tally = IntStream.range(0, (matches.size() + MODULES_PER_PART - 1) / MODULES_PER_PART)
                .parallel()
                .map(part -> part * MODULES_PER_PART)
                .mapToObj(start -> matches.subList(start, Math.min(start + MODULES_PER_PART, matches.size())))
                .collect(Tally::new, this::add, Tally::addAll);
        List<String> notes = ComparisonNotes.of(batches.base(), batches.head(), tally.modules(), tally);
        return new Differences(tally, tally.changes().largestFirst(), tally.groups(details), notes);
    }

    private List<Match> match() {
        List<Map<String, Module>> sides = Stream.of(batches.base(), batches.head())
                .parallel()
                .map(rows::modulesOf)
                .toList();
        Map<String, Module> onlyInHead = sides.get(1);
        List<Match> matches = new ArrayList<>();
        sides.get(0).forEach((stem, base) -> matches.add(new Match(base, onlyInHead.remove(stem))));
        onlyInHead.values().forEach(head -> matches.add(new Match(null, head)));
        return matches;
    }

    private void add(Tally tally, List<Match> part) {
        List<Module> compiled = new ArrayList<>();
        List<Match> others = new ArrayList<>();
        for (Match match : part) {
            if (match.base() != null && match.head() != null && succeeded(match.base()) && succeeded(match.head())) {
                compiled.add(match.base());
                compiled.add(match.head());
            } else {
                others.add(match);
            }
        }
        if (!others.isEmpty()) {
            addOthers(others, tally);
        }
        if (!compiled.isEmpty()) {
            addCompiled(compiled, tally);
        }
    }

    private static boolean succeeded(Module module) {
        return module.state().equals(ModuleItem.SUCCEEDED);
    }

    private void addOthers(List<Match> matches, Tally tally) {
        Map<Long, StoredModule> found = modules.get(matches.stream()
                .flatMap(match -> Stream.of(match.base(), match.head()))
                .filter(Objects::nonNull)
                .mapToLong(Module::id)
                .toArray());
        matches.forEach(match -> tally.addUncompared(itemOf(match.base(), found), itemOf(match.head(), found)));
    }

    private static @Nullable ModuleItem itemOf(@Nullable Module module, Map<Long, StoredModule> found) {
        if (module == null) {
            return null;
        }
        return Optional.ofNullable(found.get(module.id()))
                .orElseThrow(ComparedRows::gone)
                .item();
    }

    /** @param compiled each base, and after it its head */
    private void addCompiled(List<Module> compiled, Tally tally) {
        boolean inDetail = mostDiffer;
        Map<Long, Long> readingNanos = rows.readingNanosOf(compiled);
        List<ModulePair> pairs = read(compiled, inDetail);
        List<Module> suspects = new ArrayList<>();
        for (ModulePair pair : pairs) {
            tally.addCompiled(pair, readingNanos, batches.isUnread(pair));
            if (pair.mayDiffer()) {
                suspects.add(pair.base().module());
                suspects.add(pair.head().module());
            }
        }
        mostDiffer = 2 * suspects.size() > compiled.size();
        for (ModulePair pair : inDetail || suspects.isEmpty() ? pairs : read(suspects, true)) {
            if (pair.mayDiffer()) {
                comparer.compare(pair, tally);
            }
        }
    }

    private List<ModulePair> read(List<Module> compiled, boolean inDetail) {
        Map<Long, ComparedRows.Result> results = rows.resultsOf(compiled, inDetail);
        List<ModulePair> pairs = new ArrayList<>();
        for (int i = 0; i < compiled.size(); i += 2) {
            pairs.add(new ModulePair(
                    ModulePair.Side.of(compiled.get(i), results), ModulePair.Side.of(compiled.get(i + 1), results)));
        }
        return pairs;
    }
}
