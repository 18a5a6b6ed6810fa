package dev.irmill.pipeline.summary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LogSummaryTest {
    private static PassEntry entry(String function, String pass, int step, int after, Map<String, Integer> rules) {
        long fingerprint = -31L * step + after;
        return new PassEntry(
                function,
                pass,
                step,
                0,
                after,
                fingerprint,
                new TreeMap<>(rules),
                List.of(),
                List.of("é"),
                new TreeMap<>());
    }

    /** The callee is deleted by a step that stands before its last change, as bottom-up inlining has it. */
    private static PassLog log() {
        PassLog log = new PassLog();
        log.setPassList(List.of("inline", "gvn"));
        log.addTime("gvn", 7);
        log.add(entry("callee", "input", 0, 10, Map.of()));
        log.add(entry("callee", "gvn", 2, 8, Map.of("load", 2)));
        log.add(entry("callee", "inline", 1, 0, Map.of()));
        log.add(entry("caller", "input", 0, 300, Map.of()));
        log.add(entry("caller", "inline", 1, 307, Map.of()));
        log.add(entry("caller", "gvn", 2, 304, Map.of("load", 1, "phi", 200)));
        return log;
    }

    @Test
    void sumsWhatSurvivesAndWhatEachPassDid() {
        LogSummary summary = LogSummary.of(log(), log().entries());

        assertThat(summary.functions()).isEqualTo(1);
        assertThat(summary.figures().get(Figure.INSTRUCTIONS_BEFORE)).isEqualTo(310);
        assertThat(summary.figures().get(Figure.INSTRUCTIONS)).isEqualTo(304);
        assertThat(PassTotalsJson.read(summary.passes()))
                .containsExactly(
                        new PassTotal("gvn", 7, 2, 5, Map.of("load", 3L, "phi", 200L)),
                        new PassTotal("inline", 0, 2, 1, Map.of()));
        assertThat(summary.keys())
                .contains(SearchKeys.function("callee"), SearchKeys.pass("gvn"), SearchKeys.rule("phi"))
                .doesNotContain(SearchKeys.function("gvn"), SearchKeys.spills());
    }

    @Test
    void packedTrailsReadBackWhole() {
        assertThat(TrailCodec.decode(LogSummary.of(log(), log().entries()).trails()))
                .isEqualTo(Trail.of(log().entries()));
    }

    @Test
    void trailsOfAnotherVersionAreLeftToTheLog() {
        assertThat(TrailCodec.decode(new byte[] {3, 0, 0})).isNull();
        assertThat(TrailCodec.decode(new byte[0])).isNull();
    }

    @Test
    void searchKeysStayAsTheyWereStored() {
        assertThat(SearchKeys.function("main")).isEqualTo(0x35FF109EC70F7D6CL);
    }
}
