package dev.irmill.results.compare;

import dev.irmill.pipeline.blame.Blame;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.blame.PassAlignment;
import dev.irmill.pipeline.blame.Verdict;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.pipeline.text.Outline;
import dev.irmill.results.query.TrailStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds all that differs in a module, from its trails and outlines. Several threads may use one. */
final class ModuleComparer {
    private final BatchPair batches;
    private final ComparedRows rows;
    private final TrailStore trails;
    private final BlobStore blobs;

    /** By the builds of the two mid-ends, which with the batches' options decide the lists of passes. */
    private final Map<List<String>, PassAlignment> alignments = new ConcurrentHashMap<>();

    ModuleComparer(BatchPair batches, ComparedRows rows, TrailStore trails, BlobStore blobs) {
        this.batches = batches;
        this.rows = rows;
        this.trails = trails;
        this.blobs = blobs;
    }

    void compare(ModulePair pair, Tally tally) {
        ModuleTrails base = pair.base().trails(trails);
        ModuleTrails head = pair.head().trails(trails);
        ObjectPair objects = pair.objects(blobs);
        Blame blame = new Blame(base, head, pair.setting(alignmentOf(pair), batches), objects::referencesDiffer);
        List<String> functions = batches.isUnread(pair) ? new ArrayList<>() : blame.differingFunctions();
        functions.sort(null);
        Change.Place place = new Change.Place(
                pair.name(), pair.base().module().id(), pair.head().module().id());
        for (String function : functions) {
            add(place, function, blame.explain(function), base, head, tally);
        }
        if (!functions.isEmpty()) {
            tally.addDifferingModule();
        }
        tally.addBytesOnly(objects.undecided());
        List<Outline.Change> others = OutlinePair.changes(pair, blobs);
        if (others == null) {
            tally.addWithoutOutline();
        } else if (!others.isEmpty()) {
            Set<String> listed = new HashSet<>(functions);
            List<Outline.Change> unlisted = others.stream()
                    .filter(change -> !listed.contains(change.item().name()))
                    .toList();
            List<String> causes = unlisted.isEmpty() ? List.of() : blame.causesOutsideBodies();
            unlisted.forEach(change -> tally.addGlobal(OutlinePair.describe(pair.name(), change, causes)));
        }
    }

    private PassAlignment alignmentOf(ModulePair pair) {
        ComparedRows.Result base = pair.base().middle();
        ComparedRows.Result head = pair.head().middle();
        return alignments.computeIfAbsent(
                List.of(base.build(), head.build()),
                builds -> new PassAlignment(rows.passListOf(base), rows.passListOf(head)));
    }

    /** A function that exists on one side only makes a poor example. */
    private static void add(
            Change.Place place, String function, Verdict verdict, ModuleTrails base, ModuleTrails head, Tally tally) {
        Trail before = base.survivor(function);
        Trail after = head.survivor(function);
        boolean bothCompiled = !base.backEnd().isEmpty() && !head.backEnd().isEmpty();
        int codeGrowth = bothCompiled ? codeSizeOf(after, head) - codeSizeOf(before, base) : 0;
        Change change = new Change(place, function, verdict, sizeOf(after) - sizeOf(before), codeGrowth);
        tally.addChange(
                change, before == null || after == null ? Long.MAX_VALUE : (long) sizeOf(before) + sizeOf(after));
    }

    private static int sizeOf(@Nullable Trail survivor) {
        return survivor == null ? 0 : survivor.last().size();
    }

    private static int codeSizeOf(@Nullable Trail survivor, ModuleTrails module) {
        Trail code = survivor == null ? null : module.backEnd().get(survivor.function());
        return code == null ? 0 : Math.toIntExact(Figure.CODE_SIZE.in(code));
    }
}
