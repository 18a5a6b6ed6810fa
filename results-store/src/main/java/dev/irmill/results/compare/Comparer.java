package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.input.ModuleNames;
import dev.irmill.results.query.Figures;
import dev.irmill.results.query.Filter;
import dev.irmill.results.query.ModuleItem;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.ModuleTrails;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.util.ConcurrentLruCache;

/** Compares two batches. It reads the trails of only those modules whose digests differ, and no IR at all. */
@Service
class Comparer {
    private static final int MODULES_PER_QUERY = 5_000;
    private static final int PAIRS_PER_QUERY = 250;

    /** Enough for a few people paging through their comparisons at once. */
    private static final int REMEMBERED = 4;

    private static final Map<String, Function<Figures, @Nullable Long>> FIGURES = new LinkedHashMap<>();

    static {
        FIGURES.put("instructions", Figures::instructions);
        FIGURES.put("codeSize", Figures::codeSize);
        FIGURES.put("spills", Figures::spills);
        FIGURES.put("vgprs", Figures::vgprs);
        FIGURES.put("sgprs", Figures::sgprs);
        FIGURES.put("compileNanos", Figures::compileNanos);
    }

    /** The counts are part of a batch, so a batch that has moved on is another key. */
    private record Sides(Batch base, Batch head) {}

    private record PassLists(String base, String head) {}

    private final ModuleSearch modules;
    private final TrailStore trails;
    private final ConcurrentLruCache<Sides, Comparison> recent = new ConcurrentLruCache<>(REMEMBERED, this::work);
    private final ConcurrentLruCache<PassLists, PassAlignment> alignments =
            new ConcurrentLruCache<>(REMEMBERED, lists -> new PassAlignment(lists.base(), lists.head()));

    Comparer(ModuleSearch modules, TrailStore trails) {
        this.modules = modules;
        this.trails = trails;
    }

    Comparison compare(Batch base, Batch head) {
        return recent.get(new Sides(base, head));
    }

    private Comparison work(Sides sides) {
        List<Map<String, StoredModule>> both = Stream.of(sides.base(), sides.head())
                .parallel()
                .map(this::modulesByStem)
                .toList();
        List<ModulePair> pairs = new ArrayList<>();
        both.get(0).forEach((stem, inBase) -> {
            StoredModule inHead = both.get(1).get(stem);
            if (inHead != null) {
                pairs.add(new ModulePair(inBase, inHead));
            }
        });
        List<ModulePair> compiled =
                inStates(pairs, ModuleItem.SUCCEEDED, ModuleItem.SUCCEEDED).toList();
        List<FunctionChange> changes =
                changesIn(compiled.stream().filter(ModulePair::mayDiffer).toList(), sides);

        Comparison.Modules counts = new Comparison.Modules(
                compiled.size(),
                (int) changes.stream().map(FunctionChange::module).distinct().count(),
                both.get(0).size() - pairs.size(),
                both.get(1).size() - pairs.size(),
                inStates(pairs, ModuleItem.SUCCEEDED, ModuleItem.FAILED)
                        .map(pair -> Comparison.Failed.of(pair.head().item()))
                        .toList(),
                inStates(pairs, ModuleItem.FAILED, ModuleItem.SUCCEEDED)
                        .map(pair -> Comparison.Failed.of(pair.base().item()))
                        .toList());
        List<String> notes = ComparisonNotes.of(sides.base(), sides.head(), counts, compiled);
        return new Comparison(totalsOf(compiled), counts, ChangeGroup.of(changes), changes, notes);
    }

    private Map<String, StoredModule> modulesByStem(Batch batch) {
        Map<String, StoredModule> byStem = new LinkedHashMap<>();
        modules.forEachPage(Filter.ofBatch(batch.id(), null), MODULES_PER_QUERY, page -> {
            page.forEach(module -> byStem.put(ModuleNames.stem(module.item().name()), module));
        });
        return byStem;
    }

    private static Stream<ModulePair> inStates(List<ModulePair> pairs, String inBase, String inHead) {
        return pairs.stream().filter(pair -> pair.is(inBase, inHead));
    }

    private static Map<String, Comparison.Total> totalsOf(List<ModulePair> pairs) {
        Map<String, Comparison.Total> totals = new LinkedHashMap<>();
        FIGURES.forEach((name, figure) -> {
            for (ModulePair pair : pairs) {
                Long base =
                        figure.apply(Objects.requireNonNull(pair.base().item().figures()));
                Long head =
                        figure.apply(Objects.requireNonNull(pair.head().item().figures()));
                if (base != null && head != null) {
                    totals.merge(name, new Comparison.Total(base, head), Comparison.Total::plus);
                }
            }
        });
        return totals;
    }

    /** Works in parallel, so that the database reads the next trails while these are compared. */
    private List<FunctionChange> changesIn(List<ModulePair> pairs, Sides sides) {
        return IntStream.range(0, (pairs.size() + PAIRS_PER_QUERY - 1) / PAIRS_PER_QUERY)
                .parallel()
                .map(part -> part * PAIRS_PER_QUERY)
                .mapToObj(start -> pairs.subList(start, Math.min(start + PAIRS_PER_QUERY, pairs.size())))
                .flatMap(part -> blame(part, sides).stream())
                .sorted(FunctionChange.LARGEST_FIRST)
                .toList();
    }

    private List<FunctionChange> blame(List<ModulePair> pairs, Sides sides) {
        TrailStore.Fetched fetched = trails.fetch(pairs.stream()
                .flatMap(pair -> Stream.of(pair.base(), pair.head()))
                .toList());
        List<FunctionChange> changes = new ArrayList<>();
        for (ModulePair pair : pairs) {
            ModuleTrails base = fetched.of(pair.base());
            ModuleTrails head = fetched.of(pair.head());
            PassAlignment passes = alignments.get(
                    new PassLists(pair.base().passList(), pair.head().passList()));
            Blame blame = new Blame(
                    base,
                    head,
                    pair.setting(passes, sides.base().options(), sides.head().options()));
            for (String function : blame.differingFunctions()) {
                changes.add(
                        FunctionChange.of(pair.head().item().name(), function, blame.explain(function), base, head));
            }
        }
        return changes;
    }
}
