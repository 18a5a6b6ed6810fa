package dev.irmill.opt.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.opt.PassList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the passes to the interpreter on random code. {@code -Dirmill.random.modules=5000} searches further. */
class RandomModulesTest {
    private static final int MODULES = Integer.getInteger("irmill.random.modules", 12);
    private static final int FIRST_SEED = Integer.getInteger("irmill.random.seed", 0);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "default<O2>",
                "sroa,instcombine",
                "instcombine,gvn,dse,licm",
                "sroa,simplifycfg,jump-threading,sccp,adce",
                "sroa,function-attrs,loop-rotate,licm,gvn,instsimplify"
            })
    void passesKeepWhatRandomModulesDo(String passes) {
        check(passes, seed -> new RandomModule(seed).text(), new PassChecker(12, 5_000, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sroa", "instcombine,gvn,dse", "default<O2>"})
    void poisonStaysInItsBytesAndLanes(String passes) {
        check(passes, seed -> new RandomSlotModule(seed).text(), new PassChecker(6, 5_000, 1));
    }

    @Test
    void instcombineKeepsWhatRandomFloatExpressionsDo() {
        check("instcombine", seed -> new RandomFloatModule(seed).text(), new PassChecker(40, 5_000, 1));
    }

    private static void check(String passes, IntFunction<String> generator, PassChecker checker) {
        List<Verdict> verdicts = new ArrayList<>();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + MODULES; seed++) {
            String source = generator.apply(seed);
            List<Verdict> found = checker.check(() -> IrReader.parse(source), PassList.parse(passes), Job.UNLIMITED);
            assertThat(found).as("seed %d", seed).noneMatch(verdict -> verdict.status() == Verdict.Status.DISAGREES);
            verdicts.addAll(found);
        }
        long run = verdicts.stream().filter(verdict -> verdict.runs() > 0).count();
        assertThat(run).as("functions that ran").isGreaterThan(verdicts.size() / 2);
    }
}
