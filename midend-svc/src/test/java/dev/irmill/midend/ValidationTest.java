package dev.irmill.midend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.log.Refutation;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.summary.Counters;
import dev.irmill.pipeline.summary.LogSummary;
import dev.irmill.pipeline.summary.Refutations;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ValidationTest {
    private static final String MODULE = """
            define i32 @f(i32 %x) {
              %r = mul i32 %x, FACTOR
              ret i32 %r
            }
            """;

    /** No pass is known to be wrong, so the copies that the passes get are another function. */
    @Test
    void aRefutationNamesItsPassAndRulesInTheSummary() {
        AtomicBoolean first = new AtomicBoolean(true);
        PassLog log = new PassLog();

        Validation.run(
                () -> IrReader.parse(MODULE.replace("FACTOR", first.getAndSet(false) ? "4" : "8")),
                PassList.parse("instcombine"),
                log,
                Job.UNLIMITED);

        assertThat(log.counters()).isEqualTo(Map.of(Counters.REFUTED, 1L));
        assertThat(log.warnings()).singleElement().asString().startsWith("wrong code: @f is refuted on [0x");
        assertThat(Refutations.read(LogSummary.of(log, log.entries()).refutations()))
                .singleElement()
                .returns("f", Refutation::function)
                .returns("instcombine", Refutation::pass)
                .returns(List.of("mul-by-pow2"), Refutation::rules);
    }
}
