package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.Backend;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.demand.DemandTable;
import dev.irmill.codegen.demand.Subject;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.testing.CheckLines;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import dev.irmill.x86.settings.X86Demands;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a module asks for is honoured or refused. Each file under {@code demands/} goes through -O2, and says what must
 * come of it: {@code CHECK} lines for its listing, {@code ELF:} lines for what readelf shows, {@code EXITS:} for its
 * program's status, or {@code REFUSED:} for parts of the message.
 */
class DemandsTest {
    @TempDir
    Path folder;

    static List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(Workbench.resource("demands"))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private static Artifacts compile(String source, String cpu, PassLog log) {
        IrModule module = IrReader.parse(source);
        Backend backend = new X86Backend();
        CodegenOptions options = new CodegenOptions(2, cpu, true, true, true);
        backend.admit(module, options, Job.UNLIMITED);
        Optimizer.run(module, PassList.level(2), log, Job.UNLIMITED);
        return backend.compile(module, options, log, Job.UNLIMITED, Workbench.VERIFYING);
    }

    private static List<String> directives(String source, String name) {
        String prefix = "; " + name + ": ";
        return source.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("files")
    void doesWhatItsCommentsSay(String name) throws IOException {
        String source = Files.readString(Workbench.resource("demands/" + name));
        assertThat(source).containsPattern("(?m)^; (CHECK|ELF|EXITS|REFUSED)");
        List<String> causes = directives(source, "REFUSED");
        if (!causes.isEmpty()) {
            assertThatThrownBy(() -> compile(source, "", new PassLog()))
                    .isInstanceOf(CompileException.class)
                    .hasMessageContainingAll(causes.toArray(String[]::new));
            return;
        }

        Workbench bench = new Workbench(folder);
        Artifacts artifacts = compile(source, "", new PassLog());
        if (source.contains("; CHECK")) {
            CheckLines.verify(source, Workbench.instructionsOf(artifacts));
        }
        for (Path object : List.of(bench.write("direct.o", artifacts.object()), bench.assemble("text", artifacts))) {
            String shown = Command.run("readelf", "--wide", "--sections", "--notes", object)
                    .succeeded()
                    .text();
            for (String line : directives(source, "ELF")) {
                CheckLines.verify("; CHECK: " + line, shown.replaceAll(" +", " "));
            }
            for (String status : directives(source, "EXITS")) {
                assertThat(Command.run(bench.link("program", object)).exitCode())
                        .isEqualTo(Integer.parseInt(status));
            }
        }
    }

    @Test
    void everyNameOfTheIrIsPlaced() {
        assertThat(X86Demands.TABLE.unplaced()).isEmpty();
        assertThat(new DemandTable().unplaced()).contains("the attribute ssp", "the attribute \"frame-pointer\"");
    }

    @Test
    void everyFeatureThatLlvmKnowsIsPlaced() {
        String help =
                Command.run(Llvm.tool("llc"), "-mtriple=x86_64", "-mattr=help").errors();
        List<String> features = help.substring(help.indexOf("Available features"))
                .lines()
                .filter(line -> line.startsWith("  "))
                .map(line -> line.strip().split(" ", 2)[0])
                .toList();

        assertThat(features).hasSizeGreaterThan(100).allMatch(name -> X86Demands.TABLE.places(Subject.FEATURE, name));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"x86_64", "x86_64--", "x86_64-linux-gnu", "x86_64-alpine-linux-musl", "x86_64-unknown-none"})
    void compilesForLinuxAndBareElf(String triple) {
        assertThat(compile("target triple = \"" + triple + "\"", "", new PassLog())
                        .object())
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x86_64-apple-macosx15.0",
                "x86_64-linux-gnux32",
                "x86_64-linux-android",
                "x86_64-win32",
                "x86_64-w64-windows-gnu",
                "x86_64-unknown-uefi",
                "x86_64-pc-linux-macho",
                "aarch64-linux-gnu"
            })
    void refusesOtherSystems(String triple) {
        assertThatThrownBy(() -> compile("target triple = \"" + triple + "\"", "", new PassLog()))
                .hasMessageStartingWith("the triple '" + triple + "' is not supported");
    }

    @Test
    void theProcessorOptionIsForFunctionsThatNameNone() {
        String plain = "define <8 x float> @f(<8 x float> %v) { %r = fneg <8 x float> %v ret <8 x float> %r }";
        String named = plain.replace("{", "\"target-cpu\"=\"x86-64\" {");

        assertThat(Workbench.instructionsOf(compile(plain, "haswell", new PassLog())))
                .contains("%ymm0");
        assertThat(Workbench.instructionsOf(compile(named, "haswell", new PassLog())))
                .doesNotContain("%ymm0");
        assertThat(Workbench.instructionsOf(compile(plain, "gfx1100", new PassLog())))
                .doesNotContain("%ymm0");
        assertThatThrownBy(() -> compile(plain, "z80", new PassLog())).hasMessageContaining("the processor 'z80'");
    }

    @ParameterizedTest
    @CsvSource({"nounwind, false", "nounwind uwtable, true", "'', true"})
    void writesAnUnwindTableUnlessNobodyCanNeedIt(String attributes, boolean written) {
        Artifacts artifacts = Workbench.compile("define void @f() " + attributes + " { ret void }", 2);

        assertThat(new String(artifacts.object(), StandardCharsets.ISO_8859_1).contains(".eh_frame"))
                .isEqualTo(written);
        assertThat(new String(artifacts.assembly(), StandardCharsets.UTF_8).contains(".cfi_"))
                .isEqualTo(written);
    }

    @Test
    void warnsWhereTheModuleAsksFor() {
        PassLog log = new PassLog();
        compile("""
                declare void @unwise(ptr) "dontcall-warn"="use another"
                define void @f() "warn-stack-size"="100" {
                  %b = alloca [200 x i8]
                  call void @unwise(ptr %b)
                  ret void
                }
                """, "", log);

        assertThat(log.warnings())
                .containsExactly(
                        "function @f calls @unwise, which is marked \"dontcall-warn\": use another",
                        "the stack frame of @f has 200 bytes, and its limit is 100");
    }
}
