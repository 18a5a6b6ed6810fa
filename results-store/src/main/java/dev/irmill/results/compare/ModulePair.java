package dev.irmill.results.compare;

import dev.irmill.pipeline.blame.Blame;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.blame.PassAlignment;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.summary.Counters;
import dev.irmill.pipeline.summary.Figures;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.results.compare.ComparedRows.Result;
import dev.irmill.results.query.TrailStore;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One module as two batches compiled it. */
record ModulePair(Side base, Side head) {
    /** @param backEnd null if none ran */
    record Side(
            ComparedRows.Module module,
            Result middle,
            @Nullable Result backEnd) {
        static Side of(ComparedRows.Module module, Map<Long, Result> results) {
            Result middle = results.get(module.middle());
            if (middle == null) {
                throw ComparedRows.gone();
            }
            return new Side(module, middle, results.get(module.backEnd()));
        }

        Figures figures(Map<Long, Long> readingNanos) {
            long nanos = readingNanos.getOrDefault(module.frontEnd(), 0L)
                    + middle.nanos()
                    + (backEnd == null ? 0 : backEnd.nanos());
            return Figures.ofModule(middle.figures(), backEnd == null ? null : backEnd.figures(), nanos);
        }

        Map<String, Long> counters() {
            Map<String, Long> counters = new HashMap<>();
            Counters.addTo(counters, middle.counters());
            Counters.addTo(counters, backEnd == null ? null : backEnd.counters());
            return counters;
        }

        /** Only for results that were read in detail. */
        ModuleTrails trails(TrailStore store) {
            return ModuleTrails.of(trailsOf(middle, store), backEnd == null ? List.of() : trailsOf(backEnd, store));
        }

        private static List<Trail> trailsOf(Result result, TrailStore store) {
            return store.unpack(Objects.requireNonNull(result.trails()), result.log());
        }
    }

    /** The name that answers give it. */
    String name() {
        return head.module.name();
    }

    boolean hasCodeOnOneSide() {
        return (base.backEnd == null) != (head.backEnd == null);
    }

    /** Whether the hashes leave room for anything that differs. For most modules they do not. */
    boolean mayDiffer() {
        return !hasSameText()
                || (base.backEnd != null && head.backEnd != null && base.backEnd.digest() != head.backEnd.digest());
    }

    boolean hasSameText() {
        return Arrays.equals(base.middle.ir(), head.middle.ir());
    }

    ObjectPair objects(BlobStore blobs) {
        return new ObjectPair(
                blobs,
                base.backEnd == null ? null : base.backEnd.object(),
                head.backEnd == null ? null : head.backEnd.object());
    }

    Blame.Setting setting(PassAlignment passes, BatchPair batches) {
        boolean sameSource = Arrays.equals(base.module.source(), head.module.source());
        long digest = base.middle.inputDigest();
        boolean sameBackEnd = base.backEnd == null
                || head.backEnd == null
                || base.backEnd.build().equals(head.backEnd.build());
        return new Blame.Setting(
                passes,
                batches.isTraced(),
                sameSource,
                sameSource || (digest != 0 && digest == head.middle.inputDigest()),
                base.middle.build().equals(head.middle.build()) && batches.passesActAlike(),
                sameBackEnd && batches.sameCodeOptions() && Objects.equals(base.module.target(), head.module.target()));
    }
}
