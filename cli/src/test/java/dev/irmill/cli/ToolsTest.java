package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ToolsTest {
    private static final String MODULE = """
            define i32 @twice(i32 %x) {
              %slot = alloca i32
              store i32 %x, ptr %slot
              %value = load i32, ptr %slot
              %product = mul i32 %value, 2
              ret i32 %product
            }

            define i32 @same(i32 %x) {
              %sum = add i32 %x, 0
              ret i32 %sum
            }
            """;

    @TempDir
    Path folder;

    private static Run piped(Object... words) {
        return Run.with(MODULE, Map.of(), words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "opt -S -passes=sroa,instcombine",
                "opt --passes=sroa,instcombine - -o -",
                "opt -passes sroa,instcombine --S",
                "opt -p sroa,instcombine -verify-each",
                "opt -O2",
                "opt -O0 -O=2 -O0=false -print-changed=quiet -opt-bisect-limit -1",
                "opt --O3"
            })
    void optTakesLlvmsSpellings(String line) {
        Run run = piped((Object[]) line.split(" ")).exited(0);

        assertThat(run.out()).contains("shl i32 %x, 1").doesNotContain("alloca");
    }

    @Test
    void optSaysWhenItsLayoutDiffersFromCompiles() {
        String module = """
                define i64 @second(ptr %p) {
                  %field = getelementptr { i32, i64 }, ptr %p, i64 0, i32 1
                  %value = load i64, ptr %field
                  ret i64 %value
                }
                """;

        Run unnamed = Run.with(module, Map.of(), "opt", "-O2").exited(0);
        Run named = Run.with(module, Map.of(), "opt", "-O2", "-mtriple=x86_64-linux-gnu")
                .exited(0);

        assertThat(unnamed.err()).contains("compile would use x86-64's layout");
        assertThat(unnamed.out()).contains("target datalayout = \"e\"");
        assertThat(Run.with(unnamed.out(), Map.of(), "llc").exited(0).out()).contains("4(%rdi)");
        assertThat(named.err()).isEmpty();
        assertThat(Run.with(named.out(), Map.of(), "llc").exited(0).out()).contains("8(%rdi)");
        assertThat(piped("opt", "-O2").exited(0).err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"x86_64-linux-gnu, ccc, regalloc", "amdgcn-amd-amdhsa, amdgpu_kernel, amdgpu-regalloc"})
    void llcPrintsAndBisectsItsPasses(String triple, String convention, String allocator) {
        String module = """
                target triple = "%s"
                define %s void @f(ptr %%p) {
                  store i32 0, ptr %%p
                  ret void
                }
                """.formatted(triple, convention);

        Run printed = Run.with(module, Map.of(), "llc", "-print-changed", "-verify-machineinstrs")
                .exited(0);
        Run bisected = Run.with(module, Map.of(), "llc", "-opt-bisect-limit=1").exited(0);

        assertThat(printed.err())
                .contains("*** IR Dump After " + allocator + " on f ***")
                .doesNotContain("split-slots");
        assertThat(bisected.err())
                .contains("BISECT: running pass (1) split-slots on f", "BISECT: NOT running pass (2) ")
                .doesNotContain(allocator);
        assertThat(bisected.out()).isEqualTo(printed.out());
    }

    @Test
    void theHelpListsTheFlags() {
        assertThat(Run.of("llc", "-O2", "-help").exited(0).out())
                .contains("Usage: irmill llc", "-filetype=TYPE", "-Oz");
    }

    @Test
    void optRunsNoPassUnlessAsked() {
        assertThat(piped("opt").exited(0).out()).contains("alloca");
    }

    @Test
    void thePrintedPipelineSpellsItsLevel() {
        String list =
                Run.of("opt", "-O2", "-print-pipeline-passes").exited(0).out().strip();

        assertThat(piped("opt", "-passes=" + list).out())
                .isEqualTo(piped("opt", "-O2").out());
    }

    @Test
    void printsTheChangesOfTheNamedFunctionsOnly() {
        Run run = piped(
                "opt", "-passes=sroa,instcombine", "-print-changed", "-filter-print-funcs=same", "-disable-output");

        assertThat(run.exited(0).out()).isEmpty();
        assertThat(run.err().lines().filter(line -> line.startsWith("***")))
                .containsExactly("*** IR Dump At Start ***", "*** IR Dump After instcombine on same ***");
    }

    @Test
    void bisectionSkipsTheRunsPastItsLimit() {
        Run run =
                piped("opt", "-passes=sroa,instcombine", "-opt-bisect-limit=1").exited(0);

        assertThat(run.err())
                .contains(
                        "BISECT: running pass (1) sroa on twice", "BISECT: NOT running pass (2) instcombine on twice");
        assertThat(run.out()).contains("mul i32 %x, 2");
    }

    @Test
    void anErrorShowsItsLineAndLeavesNoOutput() {
        Path output = folder.resolve("out.ll");
        Run run = Run.with("define void @f() {\n\tret i32 %missing\n}\n", Map.of(), "opt", "-o", output);

        List<String> lines = run.exited(1).err().lines().toList();
        assertThat(lines.get(0)).matches("<stdin>:2:\\d+: error: .+");
        assertThat(lines.get(1)).isEqualTo("\tret i32 %missing");
        assertThat(lines.get(2)).matches("\t *\\^");
        assertThat(output).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "opt -passes=nonesuch, nonesuch",
        "opt -O2 -passes=sroa, either -O or -passes",
        "opt -frobnicate, -frobnicate",
        "opt -S -o, Missing required parameter for option '-o'",
        "opt -o -S, Missing required parameter for option '-o'",
        "opt -verify-each=perhaps, neither true nor false",
        "opt -opt-bisect-limit=x, not a whole number",
        "opt a.ll b.ll, Only one file",
        "opt -- -O2, -O2: no such file",
        "opt missing.ll, missing.ll: no such file",
        "llc -filetype=exe, -filetype=exe is not supported",
        "frobnicate, frobnicate"
    })
    void wrongUsageIsNamed(String line, String message) {
        assertThat(piped((Object[]) line.split(" ")).exited(2).err()).contains(message);
    }

    @Test
    void llcTakesFeatures() {
        String module = "define <8 x i32> @f(<8 x i32> %x) { %r = mul <8 x i32> %x, %x ret <8 x i32> %r }";

        assertThat(Run.with(module, Map.of(), "llc", "-mattr=+avx2").exited(0).out())
                .contains("vpmulld\t%ymm0");
        assertThat(Run.with(module, Map.of(), "llc", "-mcpu=haswell", "-mattr=-avx,bmi")
                        .exited(0)
                        .out())
                .contains("\tpmulld\t%xmm0");
    }

    @Test
    void llcTakesACodeModel() {
        String module = "@zeros = global [100000 x i8] zeroinitializer";

        assertThat(Run.with(module, Map.of(), "llc").exited(0).out()).doesNotContain(".lbss");
        assertThat(Run.with(module, Map.of(), "llc", "-code-model=medium")
                        .exited(0)
                        .out())
                .contains(".lbss");
    }

    @Test
    void llcWritesBesideItsInputOrToStandardOutput() throws IOException {
        Path input = Files.writeString(folder.resolve("a.ll"), MODULE);

        Run.of("llc", input).exited(0);
        Run.of("llc", "-O=0", "--filetype=obj", input).exited(0);

        assertThat(folder.resolve("a.s"))
                .content()
                .contains("twice:")
                .isEqualTo(piped("llc").out());
        assertThat(Files.readAllBytes(folder.resolve("a.o"))).startsWith(0x7F, 'E', 'L', 'F');
    }

    @Test
    void anInputIsNeverOverwritten() throws IOException {
        Path input = Files.writeString(folder.resolve("a.ll"), MODULE);

        assertThat(Run.of("opt", "-O2", input, "-o", input).exited(2).err()).contains("would overwrite the input");
        assertThat(input).hasContent(MODULE);
    }
}
