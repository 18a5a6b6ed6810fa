package dev.irmill.prove.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.IrReader;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Prover;
import dev.irmill.opt.check.Verdict;
import dev.irmill.prove.smt.Solver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Judges the pairs in {@code src/test/resources/pairs}. Each function {@code @NAME} there is an old version, and each
 * {@code @NAME.proved}, {@code @NAME.refuted} or {@code @NAME.undecided} a new one, perhaps with a number after it.
 */
class FunctionProverTest {
    private static final Map<String, Verdict.Status> EXPECTED = Map.of(
            "proved",
            Verdict.Status.PROVED,
            "refuted",
            Verdict.Status.DISAGREES,
            "undecided",
            Verdict.Status.UNDECIDED);
    private static final Solver SOLVER = new Solver();

    private final FunctionProver prover = new FunctionProver(SOLVER, Duration.ofSeconds(20));

    @AfterAll
    static void closeSolver() {
        SOLVER.close();
    }

    @TestFactory
    List<DynamicTest> pairs() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/pairs"))) {
            for (Path file : files.sorted().toList()) {
                IrModule module = IrReader.parse(Files.readString(file));
                module.definitions().stream()
                        .filter(function -> function.name().contains("."))
                        .forEach(after -> tests.add(DynamicTest.dynamicTest(after.name(), () -> judge(after))));
            }
        }
        return tests;
    }

    private void judge(Function after) {
        String[] parts = after.name().split("\\.", -1);

        Prover.Finding finding = prover.prove(after.module().findFunction(parts[0]), after, false);

        assertThat(finding.status()).as(finding.detail()).isEqualTo(EXPECTED.get(parts[1]));
    }

    @Test
    void givesUpWhenItsTimeIsGone() {
        StringBuilder text = new StringBuilder("define void @f(ptr %p, ptr %q) {\n");
        for (int i = 0; i < 200; i++) {
            text.append("%%v%d = load i64, ptr %%p\nstore i64 %%v%d, ptr %%q\n".formatted(i, i));
        }
        Function function = IrReader.parse(text + "ret void\n}").findFunction("f");

        Prover.Finding finding = new FunctionProver(SOLVER, Duration.ZERO).prove(function, function, false);

        assertThat(finding).isEqualTo(new Prover.Finding(Verdict.Status.UNDECIDED, "the solver ran out of time"));
    }

    @Test
    void findsAnInputThatSamplingMisses() {
        String text = """
                define i1 @f(ptr %p) {
                  %x = load i32, ptr %p
                  %y = mul i32 %x, 2654435761
                  %z = icmp eq i32 %y, 1013904226
                  ret i1 RESULT
                }
                """;
        IrModule before = IrReader.parse(text.replace("1013904226", "12345").replace("RESULT", "%z"));
        IrModule after = IrReader.parse(text.replace("RESULT", "false"));

        Verdict sampled = PassChecker.DEFAULT.compare(before, after, false).get(0);
        Verdict proved =
                PassChecker.DEFAULT.with(prover).compare(before, after, false).get(0);

        assertThat(sampled.status()).isEqualTo(Verdict.Status.AGREES);
        assertThat(proved.status()).isEqualTo(Verdict.Status.DISAGREES);
        assertThat(proved.detail()).contains(" at &", "before returned 0x1, after returned 0x0");
    }
}
