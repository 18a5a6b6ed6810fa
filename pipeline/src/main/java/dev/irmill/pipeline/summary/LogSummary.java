package dev.irmill.pipeline.summary;

import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One stage's pass log, boiled down for queries.
 *
 * @param functions how many the stage left defined
 * @param digest equal for two results whose functions all have the same names and fingerprints in the end
 * @param passList the mid-level passes that ran, with commas between them
 * @param passes from {@link PassTotalsJson}
 * @param keys the {@link SearchKeys} that hold for it
 * @param trails from {@link TrailCodec}; empty if there are too many to keep in a row, and the log must be read
 * @param inputDigest see {@link PassLog#inputDigest}
 * @param counters from {@link Counters}; null if there are none
 * @param refutations from {@link Refutations}; null if there are none
 */
public record LogSummary(
        int functions,
        Figures figures,
        long digest,
        String passList,
        String passes,
        long[] keys,
        byte[] trails,
        long inputDigest,
        @Nullable String counters,
        @Nullable String refutations) {
    /** Entries take some 20 bytes each, so this keeps a summary near 100 KB at most, its keys aside. */
    private static final int MAX_PACKED_ENTRIES = 4_000;

    private static final int MAX_PACKED_BYTES = 100_000;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** Takes the log's entries as well, since sorting them is costly and the caller needs them too. */
    public static LogSummary of(PassLog log, List<PassEntry> entries) {
        List<Trail> trails = Trail.of(entries);
        int functions = 0;

        long digest = 0;
        LongStream.Builder keys = LongStream.builder();
        for (Trail trail : trails) {
            Trail.Step input = trail.input();
            long nameKey = SearchKeys.function(trail.function());
            if (input != null && trail.isFunction()) {

                keys.add(nameKey);
            }
            if (trail.isFunction() && trail.deletion() == null) {
                functions++;

                digest = mix(mix(digest, nameKey), trail.last().fingerprint());
            }
        }

        List<PassTotal> passes = totalsOf(trails, log.times());
        for (PassTotal total : passes) {
            if (total.changes() > 0) {
                keys.add(SearchKeys.pass(total.pass()));
            }
            total.rules().keySet().forEach(rule -> keys.add(SearchKeys.rule(rule)));
        }
        Figures figures = Figures.ofStage(trails);
        if (figures.orZero(Figure.SPILLS) > 0) {
            keys.add(SearchKeys.spills());
        }

        byte[] packed = entries.size() > MAX_PACKED_ENTRIES ? new byte[0] : TrailCodec.encode(trails);
        return new LogSummary(
                functions,
                figures,
                digest,
                String.join(",", log.passList()),
                PassTotalsJson.write(passes),
                keys.build().toArray(),
                packed.length > MAX_PACKED_BYTES ? new byte[0] : packed,
                log.inputDigest(),
                Counters.write(log.counters()),
                Refutations.write(log.refutations()));
    }

    private static List<PassTotal> totalsOf(List<Trail> trails, Map<String, Long> times) {
        PassTotal.Sums sums = new PassTotal.Sums();
        times.forEach((pass, nanos) -> sums.add(pass, nanos, 0, 0, Map.of()));
        for (Trail trail : trails) {
            int size = trail.steps().get(0).size();
            for (Trail.Step step : trail.steps()) {
                boolean deletes = step.size() == 0 && !step.isBackEnd();
                if (deletes) {
                    sums.add(step.pass(), 0, 1, sizeWhenDeleted(trail), step.rules());
                } else if (!step.isInput()) {
                    sums.add(step.pass(), 0, 1, size - step.size(), step.rules());
                    size = step.size();
                }
            }
        }
        return sums.toList();
    }

    private static int sizeWhenDeleted(Trail trail) {
        int size = 0;
        for (Trail.Step step : trail.steps()) {
            size = step.size() == 0 ? size : step.size();
        }
        return size;
    }

    private static long mix(long hash, long value) {
        return Long.rotateLeft((hash ^ value) * GOLDEN_RATIO, 29);
    }
}
