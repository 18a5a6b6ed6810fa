package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.blame.Blame;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.blame.PassAlignment;
import dev.irmill.pipeline.blame.Verdict;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import dev.irmill.pipeline.text.Outline;
import dev.irmill.results.Problems;
import dev.irmill.results.query.CounterStore;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.util.ConcurrentLruCache;

/**
 * Compares two batches. It matches their modules by name, and then goes through the matches a part at a time. It reads the trails and outlines of only those modules whose hashes differ, and IR only for results that have no outline.
 */
@Service
class Comparer {
    private static final int MATCHES_PER_PART = 250;

    /** Each thread holds a connection for half its time, and other requests need some too. */
    private static final int THREADS = 4;

    /** Enough for a few people paging through their comparisons at once. */
    private static final int REMEMBERED = 4;

    /** The counts are part of a batch, so a batch that has moved on is another key. */
    private record Sides(Batch base, Batch head) {}

    /** The ids of one module in the two batches. */
    private record Match(long base, long head) {}

    private record PassLists(String base, String head) {}

    private final ForkJoinPool threads = new ForkJoinPool(THREADS);
    private final ModuleSearch modules;
    private final TrailStore trails;
    private final BlobStore blobs;
    private final CounterStore counters;
    private final ConcurrentLruCache<Sides, Differences> recent =
            new ConcurrentLruCache<>(REMEMBERED, this::workInPool);
    private final ConcurrentLruCache<PassLists, PassAlignment> alignments =
            new ConcurrentLruCache<>(REMEMBERED, lists -> new PassAlignment(lists.base(), lists.head()));

    Comparer(ModuleSearch modules, TrailStore trails, BlobStore blobs, CounterStore counters) {
        this.counters = counters;
        this.modules = modules;
        this.trails = trails;
        this.blobs = blobs;
    }

    Differences compare(Batch base, Batch head) {
        return recent.get(new Sides(base, head));
    }

    /** Parallel streams run in the pool of their thread. The common one has too few threads to wait for a database. */
    private Differences workInPool(Sides sides) {
        return threads.invoke(ForkJoinTask.adapt(() -> work(sides)));
    }

    private Differences work(Sides sides) {
        List<Map<String, Long>> ids = Stream.of(sides.base(), sides.head())
                .parallel()
                .map(batch -> modules.idsByStem(batch.id()))
                .toList();
        Map<String, Long> inBase = ids.get(0);
        Map<String, Long> inHead = ids.get(1);
        List<Match> matches = new ArrayList<>();
        inBase.forEach((stem, base) -> {
            Long head = inHead.get(stem);
            if (head != null) {
                matches.add(new Match(base, head));
            }
        });
        Tally tally = tallyInParts(matches, sides);

        addLone(inBase, inHead, false, tally);
        addLone(inHead, inBase, true, tally);
        List<String> notes = ComparisonNotes.of(sides.base(), sides.head(), tally.modules(), tally);
        return new Differences(tally, tally.changes().largestFirst(), notes);
    }

    private void addLone(Map<String, Long> own, Map<String, Long> other, boolean inHead, Tally tally) {
        long[] ids = own.entrySet().stream()
                .filter(module -> !other.containsKey(module.getKey()))
                .mapToLong(Map.Entry::getValue)
                .toArray();
        for (int start = 0; start < ids.length; start += MATCHES_PER_PART) {
            long[] part = Arrays.copyOfRange(ids, start, Math.min(start + MATCHES_PER_PART, ids.length));
            new TreeMap<>(modules.get(part)).values().forEach(module -> tally.addLone(module.item(), inHead));
        }
    }

    /** Works in parallel, so that the database reads the next part while this one is compared. */
    private Tally tallyInParts(List<Match> matches, Sides sides) {
        return IntStream.range(0, (matches.size() + MATCHES_PER_PART - 1) / MATCHES_PER_PART)
                .parallel()
                .map(part -> part * MATCHES_PER_PART)
                .mapToObj(start -> matches.subList(start, Math.min(start + MATCHES_PER_PART, matches.size())))
                .collect(Tally::new, (tally, part) -> add(read(part), sides, tally), Tally::addAll);
    }

    private List<ModulePair> read(List<Match> matches) {
        Map<Long, StoredModule> found = modules.get(matches.stream()
                .flatMapToLong(match -> LongStream.of(match.base(), match.head()))
                .toArray());
        List<ModulePair> pairs = new ArrayList<>();
        for (Match match : matches) {
            StoredModule base = found.get(match.base());
            StoredModule head = found.get(match.head());
            if (base == null || head == null) {
                throw Problems.notFound("such batch any more");
            }
            pairs.add(new ModulePair(base, head));
        }
        return pairs;
    }

    private void add(List<ModulePair> pairs, Sides sides, Tally tally) {
        pairs.forEach(tally::add);
        if (sides.base().options().usesToolchain() && sides.head().options().usesToolchain()) {
            addCounters(pairs.stream().filter(ModulePair::isCompiled).toList(), tally);
        }
        List<ModulePair> suspects = pairs.stream().filter(ModulePair::mayDiffer).toList();
        TrailStore.Fetched fetched = trails.fetch(bothSidesOf(suspects));
        suspects.forEach(pair -> addChanges(pair, fetched, sides, tally));
    }

    private static List<StoredModule> bothSidesOf(List<ModulePair> pairs) {
        return pairs.stream()
                .flatMap(pair -> Stream.of(pair.base(), pair.head()))
                .toList();
    }

    private void addCounters(List<ModulePair> pairs, Tally tally) {
        Map<Long, Map<String, Long>> found = counters.of(bothSidesOf(pairs));
        for (ModulePair pair : pairs) {
            Map<String, Long> base = found.get(pair.base().item().id());
            Map<String, Long> head = found.get(pair.head().item().id());
            boolean sameStages = (pair.base().backEnd() == null) == (pair.head().backEnd() == null);
            if (base != null && head != null && sameStages) {
                tally.counters().add(pair.head().item().name(), base, head);
            }
        }
    }

    private void addChanges(ModulePair pair, TrailStore.Fetched fetched, Sides sides, Tally tally) {
        String module = pair.head().item().name();
        ModuleTrails base = fetched.of(pair.base());
        ModuleTrails head = fetched.of(pair.head());
        PassAlignment passes =
                alignments.get(new PassLists(pair.base().passList(), pair.head().passList()));
        Blame.Setting setting =
                pair.setting(passes, sides.base().options(), sides.head().options());
        ObjectPair objects = pair.objects(blobs);
        Blame blame = new Blame(base, head, setting, objects::referencesDiffer);
        List<String> functions = pair.isUnread() ? List.of() : blame.differingFunctions();
        List<FunctionChange> changes = new ArrayList<>();
        for (String function : functions) {
            changes.add(change(module, function, blame.explain(function), base, head));
        }
        tally.addChanges(changes);
        tally.addBytesOnly(objects.undecided());
        List<Outline.Change> others = OutlinePair.changes(pair, fetched, blobs);
        if (others == null) {
            tally.addWithoutOutline();
        } else if (!others.isEmpty()) {
            Set<String> listed = new HashSet<>(functions);
            List<String> causes = blame.causesOutsideBodies();
            others.stream()
                    .filter(change -> !listed.contains(change.item().name()))
                    .forEach(change -> tally.addGlobal(OutlinePair.describe(module, change, causes)));
        }
    }

    private static FunctionChange change(
            String module, String function, Verdict verdict, ModuleTrails base, ModuleTrails head) {
        Figures before = base.figuresOf(function);
        Figures after = head.figuresOf(function);
        boolean bothCompiled = !base.backEnd().isEmpty() && !head.backEnd().isEmpty();
        long codeGrowth = bothCompiled ? growth(Figure.CODE_SIZE, before, after) : 0;
        return verdict.on(module, function, growth(Figure.INSTRUCTIONS, before, after), codeGrowth, before, after);
    }

    private static long growth(Figure figure, @Nullable Figures before, @Nullable Figures after) {
        return (after == null ? 0 : after.orZero(figure)) - (before == null ? 0 : before.orZero(figure));
    }
}
