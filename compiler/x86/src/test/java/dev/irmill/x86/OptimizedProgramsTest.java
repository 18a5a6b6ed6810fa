package dev.irmill.x86;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs programs that have been through the optimizer too. */
class OptimizedProgramsTest {
    @TempDir
    Path folder;

    static List<String> programs() throws IOException {
        return ProgramsTest.programs().stream()
                .filter(program -> program.endsWith(".ll"))
                .toList();
    }

    private static Artifacts compile(String ir) {
        IrModule module = IrReader.parse(ir);
        Optimizer.run(module, PassList.level(2), new PassLog(), Job.UNLIMITED);
        return Workbench.compile(module, 2, true, new PassLog());
    }

    private void run(String ir) throws IOException {
        Workbench bench = new Workbench(folder);
        bench.run(bench.write("optimized.o", compile(ir).object()));
    }

    @ParameterizedTest
    @MethodSource("programs")
    void exitsWithZero(String program) throws IOException {
        run(Workbench.irOf(Workbench.resource("programs/" + program)));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void fortifiedCopiesStopAtTheEndOfTheirBlocks(int level) throws IOException {
        Path source = Workbench.resource("fortified.c");
        run(Workbench.irOf(source, "-O2", "-Xclang", "-disable-llvm-passes", "-D_FORTIFY_SOURCE=" + level));
    }

    @Test
    void aStructIsSwappedInRegisters() {
        Artifacts artifacts = compile("""
                target triple = "x86_64-pc-linux-gnu"
                define void @swap(ptr %a, ptr %b) {
                  %held = alloca { ptr, i32, i32 }
                  call void @llvm.memcpy.p0.p0.i64(ptr %held, ptr %a, i64 16, i1 false)
                  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 16, i1 false)
                  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %held, i64 16, i1 false)
                  ret void
                }
                """);
        assertThat(new String(artifacts.assembly(), UTF_8)).contains("(%rdi)").doesNotContain("%rsp", "%rbp");
    }
}
