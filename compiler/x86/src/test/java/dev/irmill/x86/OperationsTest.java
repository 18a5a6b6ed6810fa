package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs irmill's code beside LLVM's for the same functions, on edge cases and random inputs. */
class OperationsTest {
    private static final CodegenOptions OPTIONS = new CodegenOptions(2, "", true, true, true);
    private static final int FIRST_SEED = Integer.getInteger("irmill.seed", 0);
    private static final int RANDOM_FUNCTIONS = Integer.getInteger("irmill.functions", 60);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"integers", "floats", "vectors"})
    void eachOperationOnEachType(String topic) throws IOException {
        OperationTable table = new OperationTable(Files.readString(Workbench.resource("operations/" + topic + ".txt")));
        assertAgrees(table, Map.of("verify", new X86Backend()));
    }

    @Test
    void randomFunctions() throws IOException {
        OperationTable table = new OperationTable(RandomFunctions.templates(FIRST_SEED, RANDOM_FUNCTIONS));
        assertAgrees(
                table,
                new TreeMap<>(Map.of(
                        "sroa",
                        new X86Backend(),
                        "sroa,simplifycfg",
                        Workbench.withoutAnnotations(),
                        PassList.level(2).toString(),
                        new X86Backend())));
    }

    private void assertAgrees(OperationTable table, Map<String, X86Backend> backendsByPasses) throws IOException {
        Workbench bench = new Workbench(folder);
        Path theirs = bench.compileWithLlvm("theirs", table.module("theirs"));
        Path driver =
                bench.write("driver.c", Files.readString(Workbench.resource("operations/driver.c")) + table.list());
        for (String passes : backendsByPasses.keySet()) {
            IrModule module = IrReader.parse(table.module("ours"));
            Optimizer.run(module, PassList.parse(passes), new PassLog(), Job.UNLIMITED);
            Artifacts artifacts = backendsByPasses
                    .get(passes)
                    .compile(module, OPTIONS, new PassLog(), Job.UNLIMITED, Workbench.VERIFYING);
            Path ours = bench.write("ours.o", artifacts.object());

            assertThat(bench.run(driver, ours, theirs)).as("after %s", passes).isEqualTo(table.count() + " agree\n");
            Disassembly.assertSameInstructions(ours, bench.assemble("assembled", artifacts));
        }
    }
}
