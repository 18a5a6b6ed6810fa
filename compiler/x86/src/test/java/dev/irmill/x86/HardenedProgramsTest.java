package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs programs that are hard on frames and calls, with the flags that distributions and profilers turn on. */
class HardenedProgramsTest {
    private static final List<String> PROGRAMS = List.of("builtin-jumps.c", "exceptions.cpp", "frames.c", "linkage.c");
    private static final List<String> FLAGS = List.of(
            "-fstack-protector-strong -fcf-protection -D_FORTIFY_SOURCE=2 -fno-plt -fzero-call-used-regs=used-gpr",
            "-fstack-protector-all -fPIC -fno-plt -fzero-call-used-regs=all -fpatchable-function-entry=5,2",
            "-mstackrealign -fno-jump-tables -mstack-probe-size=512 -mcmodel=medium -mlarge-data-threshold=0",
            "-fno-omit-frame-pointer -momit-leaf-frame-pointer -finstrument-functions-after-inlining",
            "-mcmodel=large -fPIC -fcf-protection");

    @TempDir
    Path folder;

    static Stream<Arguments> builds() {
        return PROGRAMS.stream().flatMap(program -> FLAGS.stream().map(flags -> Arguments.of(program, flags)));
    }

    private static Artifacts compile(String resource, String flags) throws IOException {
        return Workbench.compile(Workbench.irOf(Workbench.resource(resource), ("-O2 " + flags).split(" ", -1)), 2);
    }

    @ParameterizedTest
    @MethodSource("builds")
    void runsAsObjectAndAsAssembly(String program, String flags) throws IOException {
        Workbench bench = new Workbench(folder);
        Artifacts artifacts = compile("programs/" + program, flags);
        Path object = bench.write("direct.o", artifacts.object());
        Path assembled = bench.assemble("assembled", artifacts);

        assertThat(bench.run(assembled, "-lstdc++")).isEqualTo(bench.run(object, "-lstdc++"));
        // Under the large model, data stands among the instructions.
        if (!flags.contains("-mcmodel=large")) {
            Disassembly.assertSameInstructions(object, assembled);
        }
    }

    @ParameterizedTest
    @CsvSource({"-pg", "-pg -mfentry"})
    void gprofCountsTheCalls(String flags) throws IOException {
        Workbench bench = new Workbench(folder);
        Path object = bench.write(
                "profiled.o", compile("conventions/profiled.c", flags).object());
        Path program = bench.link("profiled", "-pg", object);

        Command.run("env", "--chdir", folder, program).succeeded();

        String profile = Command.run("gprof", "--brief", "--flat-profile", program, folder.resolve("gmon.out"))
                .succeeded()
                .text();
        assertThat(profile).containsPattern(" 37 .* scale");
    }

    @ParameterizedTest
    @CsvSource({
        "-mcmodel=medium -fPIE, -pie",
        "-mcmodel=medium -fPIC, -pie",
        "-mcmodel=medium -fno-pic, -no-pie",
        "-mcmodel=large -fPIC -DFAR_CODE, -pie",
        "-mcmodel=large -fno-pic -DFAR_CODE, -no-pie"
    })
    void reachesWhatIsFarAway(String flags, String linking) throws IOException {
        Workbench bench = new Workbench(folder);
        String all = "-O1 -fno-asynchronous-unwind-tables " + flags;
        String ir = Workbench.irOf(Workbench.resource("conventions/far.c"), all.split(" ", -1));
        Artifacts artifacts = Workbench.compile(IrReader.parse(ir), 2, linking.equals("-pie"), new PassLog());
        for (Path object : List.of(bench.write("direct.o", artifacts.object()), bench.assemble("text", artifacts))) {
            bench.run(object, linking, "-Wl,--section-start=.far=0x1000000000");
        }
    }

    /** The caller is gcc's, and has assembly that sets and reads every register. */
    @ParameterizedTest
    @CsvSource({"-fomit-frame-pointer", "-fno-omit-frame-pointer", "-mstackrealign", "-fzero-call-used-regs=all"})
    void conventionsPreserveWhatTheyPromise(String flags) throws IOException {
        Workbench bench = new Workbench(folder);
        Path object =
                bench.write("callees.o", compile("conventions/callees.c", flags).object());

        bench.run(object, Workbench.resource("conventions/caller.c"));
    }
}
