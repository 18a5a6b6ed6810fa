package dev.irmill.cli.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.cli.console.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ThresholdTest {
    private static final JsonNode COMPARISON = JsonMapper.shared().readTree("""
            {"totals": {"instructions": {"base": 1000, "head": 1010}, "codeSize": {"base": 500, "head": 400}},
             "modules": {"newlyFailing": [{}]}, "functionsDiffering": 3}""");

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
        "functions=2, true"
    })
    void isPassedOnlyByGrowthBeyondIt(String text, boolean passed) {
        assertThat(Threshold.parse(text).breach(COMPARISON) != null).isEqualTo(passed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"size", "instructions=", "failures=1%", "compile-time", "spills"})
    void oneThatCouldNeverFailIsRefused(String text) {
        assertThatThrownBy(() -> Threshold.parse(text).breach(COMPARISON)).isInstanceOf(Refusal.class);
    }
}
