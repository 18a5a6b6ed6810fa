package dev.irmill.cli.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.cli.console.Refusal;
import dev.irmill.pipeline.api.Comparison;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThresholdTest {
    private static final Comparison COMPARISON = new Comparison(
            null,
            null,
            Map.of("instructions", new Comparison.Total(1000, 1010), "codeSize", new Comparison.Total(500, 400)),
            new Comparison.Modules(
                    1,
                    1,
                    0,
                    0,
                    List.of(new Comparison.Failed(1, "a.ll", "limit", "")),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of()),
            3,
            List.of(),
            List.of(),
            List.of(),
            null,
            1,
            List.of(),
            List.of(),
            List.of(new Comparison.Cost("", 2, Comparison.Cost.INSTRUCTIONS, 100, 103, 0.01)));

    @ParameterizedTest
    @CsvSource({
        "instructions, true",
        "instructions=9, true",
        "instructions=10, false",
        "instructions=0.9%, true",
        "instructions=1%, false",
        "code-size, false",
        "failures, true",
        "failures=1, false",
        "functions=2, true",
        "globals, true",
        "globals=1, false",
        "cost=2%, true",
        "cost=3%, false"
    })
    void isPassedOnlyByGrowthBeyondIt(String text, boolean passed) {
        assertThat(Threshold.parse(text).breach(COMPARISON) != null).isEqualTo(passed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"size", "instructions=", "failures=1%", "compile-time", "cost", "spills"})
    void oneThatCouldNeverFailIsRefused(String text) {
        assertThatThrownBy(() -> Threshold.parse(text).breach(COMPARISON)).isInstanceOf(Refusal.class);
    }
}
