package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.cli.console.Console;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands change only what irmill wrote, and leave nothing of it stale. */
class UsersFilesTest {
    /** What 645e541 made of {@link #program} and {@link #kernel}, with no marks. */
    private static final Path RELEASED = Path.of("src/test/resources/released-out");

    private static final String ALL = "obj,asm,ll,log";

    @TempDir
    Path folder;

    private Path in;
    private Path out;

    @BeforeEach
    void makeFolders() throws IOException {
        in = Files.createDirectory(folder.resolve("in"));
        out = Files.createDirectory(folder.resolve("out"));
        Files.writeString(in.resolve("a.ll"), program(1));
    }

    private static String program(int result) {
        return "define i32 @f() {\n  ret i32 " + result + "\n}\n";
    }

    private static String kernel(int value) {
        return """
                target triple = "amdgcn-amd-amdhsa"
                define amdgpu_kernel void @k(ptr addrspace(1) %%p) {
                  store i32 %d, ptr addrspace(1) %%p
                  ret void
                }
                """.formatted(value);
    }

    private Run compile(String emit) {
        return Run.of("compile", in, "--local", "--emit", emit, "--out", out);
    }

    @ParameterizedTest
    @CsvSource({"obj, a.o", "asm, a.s", "ll, a.ll", "log, a.passes.jsonl"})
    void aUsersFileInTheWayStopsTheBatch(String emit, String name) throws IOException {
        Path mine = Files.writeString(out.resolve(name), program(7));

        assertThat(compile(emit).exited(2).err()).contains("will not overwrite " + mine);
        assertThat(mine).hasContent(program(7));
    }

    @ParameterizedTest
    @CsvSource({"a.ll, obj, a.o", "a.ll, asm, a.s", "k.ll, asm, k.s"})
    void whatLlvmWroteIsTheUsers(String module, String type, String name) throws IOException {
        Files.writeString(in.resolve("k.ll"), kernel(1));
        String processor = module.equals("k.ll") ? "-mcpu=gfx1100" : "-mtriple=x86_64-linux-gnu";
        Command.run(Llvm.tool("llc"), processor, "-filetype=" + type, in.resolve(module), "-o", out.resolve(name))
                .succeeded();

        assertThat(compile(type).exited(2).err()).contains("will not overwrite");
    }

    @Test
    void aUsersFilesBesideTheArtifactsStayEvenIfTheModuleFails() throws IOException {
        Files.writeString(out.resolve("a.ll"), program(7));
        Files.writeString(out.resolve("a.s"), "nop\n");
        Files.createSymbolicLink(out.resolve("a.hsaco"), out.resolve("a.s"));
        compile("obj").exited(0);
        Files.writeString(in.resolve("a.ll"), "broken");

        compile("obj").exited(1);

        assertThat(out.toFile().list()).containsExactlyInAnyOrder("a.ll", "a.s", "a.hsaco");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anArtifactThatWasEditedIsTheUsers(boolean savedAsANewFile) throws IOException {
        compile("asm").exited(0);
        Path assembly = out.resolve("a.s");
        String edited = Files.readString(assembly).replace("\tret", "\tnop\n\tret");
        if (savedAsANewFile) {
            Files.delete(assembly);
        }
        Files.writeString(assembly, edited, StandardOpenOption.CREATE);
        Files.writeString(in.resolve("a.ll"), program(2));

        compile("asm").exited(2);
        compile("obj").exited(0);

        assertThat(assembly).hasContent(edited);
    }

    @Test
    void artifactsStayTogetherUntilTheSourceOrTheOptionsChange() throws IOException {
        compile("asm,ll").exited(0);
        compile("obj").exited(0);
        assertThat(out.toFile().list()).containsExactlyInAnyOrder("a.o", "a.s", "a.ll");

        Run.of("compile", in, "--local", "-O0", "--emit", "asm", "--out", out).exited(0);
        assertThat(out.toFile().list()).containsExactly("a.s");

        Files.writeString(in.resolve("a.ll"), kernel(1));
        Run.of("compile", in, "--local", "-O0", "--out", out).exited(0);
        assertThat(out.toFile().list()).containsExactly("a.hsaco");
    }

    @Test
    void anArtifactThatIsNowAnInputStays() {
        compile("ll").exited(0);

        Run.of("compile", out, "--local", "--out", out).exited(0);

        assertThat(out.toFile().list()).containsExactlyInAnyOrder("a.ll", "a.o");
    }

    @Test
    void aModuleThatOptPrintedIsNotTakenForAStaleArtifact() {
        Run.of("opt", "-O2", in.resolve("a.ll"), "-o", out.resolve("a.ll")).exited(0);

        compile("obj").exited(0);

        assertThat(out.resolve("a.ll")).exists();
    }

    @ParameterizedTest
    @CsvSource({"true, obj", "true, 'obj,asm,ll,log'", "false, obj", "false, 'obj,asm,ll,log'"})
    void artifactsWithoutMarksAreReplacedOrRemoved(boolean released, String emit) throws IOException {
        Files.writeString(in.resolve("k.ll"), kernel(1));
        Path old = released ? RELEASED : folder.resolve("old");
        if (!released) {
            Run.of("compile", in, "--local", "--emit", ALL, "--out", old).exited(0);
        }
        for (String name : old.toFile().list()) {
            Files.copy(old.resolve(name), out.resolve(name));
        }
        Files.writeString(in.resolve("a.ll"), program(2));
        Files.writeString(in.resolve("k.ll"), kernel(2));

        compile(emit).exited(0);

        Path fresh = folder.resolve("fresh");
        Run.of("compile", in, "--local", "--emit", emit, "--out", fresh).exited(0);
        assertThat(out.toFile().list()).containsExactlyInAnyOrder(fresh.toFile().list());
        for (String name : out.toFile().list()) {
            assertThat(out.resolve(name)).hasSameBinaryContentAs(fresh.resolve(name));
        }
    }

    @Test
    void llcReplacesAUsersFileOnlyWhenToldItsName() throws IOException {
        Path source = in.resolve("a.ll");
        Path mine = Files.writeString(in.resolve("a.s"), "# mine\n");

        assertThat(Run.of("llc", source).exited(2).err()).contains("will not overwrite", "-o");
        assertThat(mine).hasContent("# mine\n");

        Run.of("llc", source, "-o", mine).exited(0);
        Files.writeString(source, program(23));
        Run.of("llc", source).exited(0);
        assertThat(mine).content().contains("23");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka/notes.txt", "postgres/notes.txt", "url", "irmill.log", "notes.txt"})
    void aFolderWithOtherFilesIsNoDataFolder(String name) throws IOException {
        Path mine = out.resolve(name);
        Files.createDirectories(mine.getParent());
        Files.writeString(mine, "mine");

        Run run = Run.of("batches", "--data", out);

        assertThat(run.exited(2).err()).contains("is not irmill's data folder");
        assertThat(mine).hasContent("mine");
        assertThat(out.toFile().list()).hasSize(1);
    }

    @Test
    void anAnswerThatCannotBePrintedIsAFailure() throws IOException {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        try (PrintStream full = new PrintStream(new FileOutputStream("/dev/full"), false, StandardCharsets.UTF_8)) {
            Console console = new Console(InputStream.nullInputStream(), full, nowhere, Map.of(), false);
            List<String> words = List.of("compile", in.toString(), "--local", "--json", "--out", out.toString());

            assertThat(Irmill.run(console, words.toArray(String[]::new))).isEqualTo(Console.REFUSED);
        }
    }
}
