package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs with coroutines or profile counters, as clang emits them before its passes, beside clang's own builds. */
class LoweredProgramsTest {
    private static final String CPP_LIBRARY = "-lstdc++";

    @TempDir
    Path folder;

    private static String irOf(String program, String flags) throws IOException {
        String all = "-std=c++20 -Xclang -disable-llvm-passes " + flags;
        return Workbench.irOf(Workbench.resource("lowered/" + program), all.split(" ", -1));
    }

    private Path object(String name, String ir, String passes) throws IOException {
        IrModule module = IrReader.parse(ir);
        Optimizer.run(module, PassList.parse(passes), new PassLog(), Job.UNLIMITED, Workbench.VERIFYING);
        Command.run(
                        Llvm.tool("opt"),
                        "-passes=verify",
                        "-disable-output",
                        bench().write("after.ll", IrPrinter.print(module)))
                .succeeded();
        return bench().write(
                        name,
                        Workbench.compile(module, passes.isEmpty() ? 0 : 2, true, new PassLog())
                                .object());
    }

    private Workbench bench() {
        return new Workbench(folder);
    }

    private Path clang(String output, Object... words) {
        Path made = folder.resolve(output);
        Command.run(Stream.concat(Stream.of(Llvm.tool("clang"), "-w", "-o", made), Stream.of(words))
                        .toArray())
                .succeeded();
        return made;
    }

    @Test
    void coroutinesDoWhatClangsDo() throws IOException {
        Path source = Workbench.resource("lowered/coroutines.cpp");
        String expected = bench().run(clang("reference.o", "-c", "-std=c++20", "-DREFERENCE", source), CPP_LIBRARY);
        String optimizable = irOf("coroutines.cpp", "-O2 -g");

        assertThat(expected).endsWith("frames 0\n");
        assertThat(bench().run(object("plain.o", irOf("coroutines.cpp", "-O0"), ""), CPP_LIBRARY))
                .isEqualTo(expected);
        assertThat(bench().run(object("fast.o", optimizable, "default<O2>"), CPP_LIBRARY))
                .isEqualTo(expected);
        // Every other pass meets the coroutines unsplit, and the back end splits them.
        String unsplit = PassList.level(2).toString().replace(PassList.LOWERING + ",", "always-inline,");
        assertThat(bench().run(object("late.o", optimizable, unsplit), CPP_LIBRARY))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "-O2 -fcoverage-mcdc -mllvm -enable-value-profiling, default<O2>",
        "-O0, ''",
        "-O1 -mllvm -enable-single-byte-coverage, default<O1>"
    })
    void llvmsToolsReadTheProfile(String level, String passes) throws IOException {
        String flags = level + " -fprofile-instr-generate -fcoverage-mapping -ffunction-sections";
        String first = irOf("counted.cpp", flags);
        String second = irOf("counted.cpp", flags + " -DSECOND");
        Path ourFirst = object("first.o", first, passes);
        Path clangsSecond = clangsObject("second", second);

        String expected = report(clangsObject("first", first), clangsSecond);
        assertThat(expected).contains("Total functions: 6", "neverCalled");
        assertThat(report(ourFirst, object("second.o", second, passes))).isEqualTo(expected);
        assertThat(report(ourFirst, clangsSecond)).isEqualTo(expected);
    }

    private Path clangsObject(String name, String ir) throws IOException {
        Path lowered = folder.resolve(name + "-lowered.ll");
        Command.run(Llvm.tool("opt"), "-S", "-passes=instrprof", "-o", lowered, bench().write(name + ".ll", ir))
                .succeeded();
        return bench().compileWithLlvm(name + "-clang", Files.readString(lowered));
    }

    private String report(Path first, Path second) {
        Path program = clang("counted", "-fprofile-instr-generate", "-Wl,--gc-sections", first, second, CPP_LIBRARY);
        Path raw = folder.resolve("counted.profraw");
        Path merged = folder.resolve("counted.profdata");
        Command.run("env", "LLVM_PROFILE_FILE=" + raw, program).succeeded();
        Command.run(Llvm.tool("llvm-profdata"), "merge", "-o", merged, raw).succeeded();
        Object[] counts = {Llvm.tool("llvm-profdata"), "show", "--all-functions", "--counts", "--ic-targets", merged};
        Object[] lines = {Llvm.tool("llvm-cov"), "show", "--show-mcdc", "--instr-profile", merged, program};
        return Command.run(counts).succeeded().text()
                + Command.run(lines).succeeded().text();
    }
}
