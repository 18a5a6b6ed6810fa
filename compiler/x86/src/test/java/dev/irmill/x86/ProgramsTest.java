package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every program under {@code programs/}. Each checks itself, and exits with 0 if all is well. */
class ProgramsTest {
    private static final String CPP_LIBRARY = "-lstdc++";

    @TempDir
    Path folder;

    static List<String> programs() throws IOException {
        try (Stream<Path> files = Files.list(Workbench.resource("programs"))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private static String irOf(String program, String... flags) throws IOException {
        return Workbench.irOf(Workbench.resource("programs/" + program), flags);
    }

    private String run(String program, Object... inputs) {
        Stream<String> libraries = program.endsWith(".cpp") ? Stream.of(CPP_LIBRARY) : Stream.empty();
        return new Workbench(folder)
                .run(Stream.concat(Stream.of(inputs), libraries).toArray());
    }

    @ParameterizedTest
    @MethodSource("programs")
    void runsAsObjectAndAsAssembly(String program) throws IOException {
        Workbench bench = new Workbench(folder);
        Artifacts artifacts = Workbench.compile(irOf(program, "-O2", "-g"), 2);
        Path object = bench.write("direct.o", artifacts.object());
        Path assembled = bench.assemble("assembled", artifacts);

        assertThat(run(program, assembled)).isEqualTo(run(program, object));
        Disassembly.assertSameInstructions(object, assembled);
    }

    @ParameterizedTest
    @MethodSource("programs")
    void runsUnoptimizedAtAFixedAddress(String program) throws IOException {
        Artifacts artifacts =
                Workbench.compile(IrReader.parse(irOf(program, "-O0", "-fno-pic")), 0, false, new PassLog());
        run(program, "-no-pie", new Workbench(folder).write("fixed.o", artifacts.object()));
    }

    @Test
    void storesOfDifferentWidthsStayApartWithoutAnnotations() throws IOException {
        IrModule module = IrReader.parse(irOf("tails-differ-in-store-width.ll"));
        X86Backend backend = Workbench.withoutAnnotations();
        CodegenOptions options = new CodegenOptions(2, "", true, true, false);
        Workbench bench = new Workbench(folder);
        bench.run(bench.write(
                "bare.o",
                backend.compile(module, options, new PassLog(), Job.UNLIMITED).object()));
    }

    @Test
    void aLibraryTakesTheAddressOfItsOwnFunctionInAnotherSection() throws IOException {
        Workbench bench = new Workbench(folder);
        Path source = bench.write("own.c", """
                __attribute__((section(".text.apart"))) int apart(void) { return 0; }
                int main(void) { int (*volatile call)(void) = apart; return call(); }
                """);
        String ir = Workbench.irOf(source, "-O1", "-fPIC", "-fno-semantic-interposition");
        Path object = bench.write("own.o", Workbench.compile(ir, 2).object());

        bench.run(bench.link("own.so", "-shared", object));
    }

    @ParameterizedTest
    @CsvSource({"linkage.c,bfd", "linkage.c,lld", "exceptions.cpp,bfd", "exceptions.cpp,lld"})
    void runsFromASharedLibrary(String program, String linker) throws IOException {
        Workbench bench = new Workbench(folder);
        String ir = irOf(program, "-O1", "-fPIC", "-fno-semantic-interposition");
        Path object = bench.write("library.o", Workbench.compile(ir, 2).object());
        String tools = "-B" + Llvm.tool("ld.lld").toRealPath().getParent();
        String choice = "-fuse-ld=" + linker;

        Path library = bench.link("library.so", tools, choice, "-shared", "-Wl,-z,text", object, CPP_LIBRARY);
        bench.run(library);
        bench.run(tools, choice, "-Wl,--gc-sections", object, CPP_LIBRARY);
    }
}
