package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import dev.irmill.results.Problems;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.ModuleTrails;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.util.ConcurrentLruCache;

/**
 * Compares two batches. It matches their modules by name, and then goes through the matches a part at a time. It reads
 * the trails of only those modules whose digests differ, and no IR at all.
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
    private final ConcurrentLruCache<Sides, Differences> recent =
            new ConcurrentLruCache<>(REMEMBERED, this::workInPool);
    private final ConcurrentLruCache<PassLists, PassAlignment> alignments =
            new ConcurrentLruCache<>(REMEMBERED, lists -> new PassAlignment(lists.base(), lists.head()));

    Comparer(ModuleSearch modules, TrailStore trails, BlobStore blobs) {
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

        ChangeTable changes = tally.changes();
        Comparison.Modules counts = tally.modules(inBase.size() - matches.size(), inHead.size() - matches.size());
        List<String> notes = ComparisonNotes.of(sides.base(), sides.head(), counts, tally);
        return new Differences(tally.totals(), counts, tally.groups(), changes, changes.largestFirst(), notes);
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
        List<ModulePair> suspects = pairs.stream().filter(ModulePair::mayDiffer).toList();
        TrailStore.Fetched fetched = trails.fetch(suspects.stream()
                .flatMap(pair -> Stream.of(pair.base(), pair.head()))
                .toList());
        for (ModulePair pair : suspects) {
            ObjectPair objects = pair.objects(blobs);
            tally.addChanges(changesOf(pair, fetched, objects, sides));
            tally.addBytesOnly(objects.undecided());
        }
    }

    private List<FunctionChange> changesOf(
            ModulePair pair, TrailStore.Fetched fetched, ObjectPair objects, Sides sides) {
        ModuleTrails base = fetched.of(pair.base());
        ModuleTrails head = fetched.of(pair.head());
        PassAlignment passes =
                alignments.get(new PassLists(pair.base().passList(), pair.head().passList()));
        Blame.Setting setting =
                pair.setting(passes, sides.base().options(), sides.head().options());
        Blame blame = new Blame(base, head, setting, objects::referencesDiffer);
        List<FunctionChange> changes = new ArrayList<>();
        for (String function : blame.differingFunctions()) {
            changes.add(change(pair.head().item().name(), function, blame.explain(function), base, head));
        }
        return changes;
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
