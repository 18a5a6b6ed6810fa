package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Level;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link RandomLoops} beside gcc's unoptimized code, and through the pass checker. */
class RandomLoopsTest {
    private static final long FIRST_SEED = Long.getLong("irmill.seed", 1);
    private static final int KERNELS = Integer.getInteger("irmill.loops", 80);
    private static final int INTERPRETED = Integer.getInteger("irmill.interpreted", 20);

    @TempDir
    Path folder;

    /** Without a processor of its own, so that the options decide. */
    private static String irOf(Path source) throws IOException {
        return Workbench.irOf(source, "-O2", "-Xclang", "-disable-llvm-passes", "-ffp-contract=off")
                .replaceAll("\"target-(cpu|features)\"=\"[^\"]*\"", "");
    }

    @Test
    void giveWhatUnoptimizedCodeGives() throws IOException {
        Workbench bench = new Workbench(folder);
        Path source = bench.write("loops.c", RandomLoops.program(FIRST_SEED, KERNELS));
        String expected = bench.run(source, "-w");
        String ir = irOf(source);
        Set<String> fired = new HashSet<>();
        Map<String, Level> levels =
                Map.of("x86-64", Level.O2, "x86-64-v2", Level.OS, "x86-64-v3", Level.O3, "x86-64-v4", Level.O2);
        for (String processor : new TreeSet<>(levels.keySet())) {
            IrModule module = IrReader.parse(ir);
            PassLog log = new PassLog();
            Optimizer.run(
                    module,
                    PassList.of(levels.get(processor)).forProcessor(processor),
                    log,
                    Job.UNLIMITED,
                    Workbench.VERIFYING);
            log.entries().forEach(entry -> fired.addAll(entry.rules().keySet()));
            CodegenOptions options = new CodegenOptions(2, processor, true, true, false);
            Path object = bench.write(
                    "loops.o",
                    new X86Backend()
                            .compile(module, options, log, Job.UNLIMITED)
                            .object());
            if (SideBySide.runsHere("\"target-cpu\"=\"" + processor + "\"")) {
                assertThat(bench.run(object).lines())
                        .as(processor)
                        .containsExactlyElementsOf(expected.lines().toList());
            }
        }
        assertThat(fired)
                .contains("vectorize-loop", "vectorize-stores", "unroll-by-factor", "unswitch-loop", "reduce-address");
    }

    @Test
    void refineTheirSourceInTheInterpreter() throws IOException {
        String ir =
                irOf(new Workbench(folder).write("loops.c", RandomLoops.program(FIRST_SEED + KERNELS, INTERPRETED)));
        List<Verdict> verdicts = new PassChecker(6, 200_000, FIRST_SEED)
                .check(() -> IrReader.parse(ir), PassList.of(Level.O3).forProcessor("x86-64-v3"), Job.UNLIMITED);
        assertThat(verdicts).noneMatch(verdict -> verdict.status() == Verdict.Status.DISAGREES);
        assertThat(verdicts)
                .filteredOn(verdict -> verdict.function().contains("test"))
                .hasSize(INTERPRETED)
                .allMatch(verdict -> verdict.runs() > 0);
    }
}
