package dev.irmill.results.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.summary.Counters;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CounterTallyTest {
    private static Map<String, Long> costing(long nanos, long instructions) {
        return Map.of(Counters.CPU_NANOS, nanos, Counters.INSTRUCTIONS, instructions);
    }

    @Test
    void instructionsAreSummedByTopFolderWithTheirSpread() {
        CounterTally tally = new CounterTally();
        tally.add("lua/src/a.ll", costing(1, 100), costing(9, 110));
        tally.add("lua/b.ll", costing(1, 100), costing(9, 90));
        tally.add("c.ll", costing(1, 50), costing(9, 60));

        assertThat(tally.costs()).extracting(Comparison.Cost::folder).containsExactly("", ".", "lua");
        assertThat(tally.costs().get(1)).isEqualTo(new Comparison.Cost(".", 1, "instructions", 50, 60, null));
        assertThat(tally.costs().get(2).spread()).isCloseTo(0.2, within(1e-9));
        assertThat(tally.lacksStatistics()).isTrue();
    }

    @Test
    void oneModuleWithoutACountLeavesTheCpuTime() {
        CounterTally tally = new CounterTally();
        tally.add("a.ll", costing(1, 100), costing(2, 100));
        tally.add("b.ll", costing(3, 100), Map.of(Counters.CPU_NANOS, 6L));

        assertThat(tally.costs().get(0)).isEqualTo(new Comparison.Cost("", 2, "cpuNanos", 4, 8, 0.0));
    }
}
