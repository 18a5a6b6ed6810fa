package dev.irmill.opt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Verdict;
import dev.irmill.opt.examples.Example;
import dev.irmill.opt.pass.Rewrite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Holds every hand-written rewrite to an example on which it fires, and to a near miss on which it does not. Both are
 * also run in the interpreter, before and after.
 */
class RewriteExamplesTest {
    private static final PassChecker CHECKER = new PassChecker(20, 5_000, 1);

    private static List<Example> examples() throws IOException {
        return Example.in(Path.of(""));
    }

    @Test
    void everyRewriteHasAnExample() throws IOException {
        List<String> registered =
                Stream.of(Rewrite.values()).map(Rewrite::logName).toList();

        assertThat(examples().stream().map(Example::name).distinct()).containsExactlyInAnyOrderElementsOf(registered);
    }

    @TestFactory
    Stream<DynamicTest> eachFiresOnItsExampleAndNotOnItsNearMiss() throws IOException {
        return examples().stream()
                .map(example -> DynamicTest.dynamicTest(example.name(), () -> {
                    assertThat(rulesFired(example, true)).contains(example.name());
                    assertThat(rulesFired(example, false)).doesNotContain(example.name());
                }));
    }

    private static List<String> rulesFired(Example example, boolean fires) {
        IrModule module = IrReader.parse(example.module(fires));
        PassLog log = new PassLog();
        Optimizer.run(module, example.passes(), log, Job.UNLIMITED, new Tracing(true, Tracing.NO_LIMIT, null));
        List<Verdict> verdicts = CHECKER.compare(
                IrReader.parse(example.module(fires)), module, example.passes().changesWholeModule());
        assertThat(verdicts).noneMatch(verdict -> verdict.status() == Verdict.Status.DISAGREES);
        return log.entries().stream()
                .flatMap(entry -> entry.rules().keySet().stream())
                .toList();
    }
}
