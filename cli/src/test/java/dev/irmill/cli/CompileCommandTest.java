package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.testing.Command;
import dev.irmill.x86.settings.HostProcessor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CompileCommandTest {
    private static final Path EXAMPLES = Path.of("..", "examples");
    private static final String GOOD = "define i32 @f() {\n  ret i32 0\n}\n";
    private static final Pattern PRINTS = Pattern.compile("(?m)^; Prints: (.*)$");

    @TempDir
    Path folder;

    private Path in;
    private Path out;

    @BeforeEach
    void makeFolders() throws IOException {
        in = Files.createDirectory(folder.resolve("in"));
        out = folder.resolve("out");
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(in.resolve(name).getParent());
        return Files.writeString(in.resolve(name), text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void theExamplesPrintWhatTheySay(String level) throws IOException {
        Run.of("compile", EXAMPLES, "--local", level, "--out", out).exited(0);

        try (Stream<Path> objects = Files.list(out)) {
            List<Path> programs =
                    objects.filter(file -> file.toString().endsWith(".o")).toList();
            assertThat(programs).isNotEmpty();
            for (Path object : programs) {
                String source = object.getFileName().toString().replace(".o", ".ll");
                Matcher promise = PRINTS.matcher(Files.readString(EXAMPLES.resolve(source)));
                Command.run("gcc", object, "-o", folder.resolve("program")).succeeded();

                assertThat(promise.find()).as("%s says what it prints", source).isTrue();
                assertThat(Command.run(folder.resolve("program")).succeeded().text())
                        .isEqualTo(promise.group(1) + "\n");
            }
        }
    }

    @Test
    void passesAndBackEndAgreeOnTheLayoutOfAModuleThatHasNone() throws IOException {
        write("field.ll", """
                @pair = global { i32, i64 } { i32 1, i64 42 }
                define i32 @main() {
                  %second = getelementptr { i32, i64 }, ptr @pair, i32 0, i32 1
                  %low = load volatile i32, ptr %second
                  ret i32 %low
                }
                """);

        Run.of("compile", in, "--local", "--out", out).exited(0);
        Command.run("gcc", out.resolve("field.o"), "-o", folder.resolve("program"))
                .succeeded();

        assertThat(Command.run(folder.resolve("program")).exitCode()).isEqualTo(42);
    }

    @Test
    @EnabledOnOs(architectures = "amd64")
    void nativeBecomesTheNameOfThisProcessor() throws IOException {
        Path module = write("a.ll", GOOD);

        Run run = Run.of("compile", module, "--local", "--mcpu", "native", "--json", "--out", out)
                .exited(0);

        assertThat(run.out()).contains('"' + HostProcessor.name() + '"').doesNotContain("native");
        Run.of("llc", "-mcpu=native", module, "-o", "-").exited(0);
    }

    @Test
    void artifactsKeepTheirPathsBelowTheFolder() throws IOException {
        write("a b/one.LL", GOOD);
        write("notes.txt", "");

        Run run = Run.of("compile", in, "--local", "--emit", "obj,asm,ll,log", "--out", out)
                .exited(0);

        assertThat(out.resolve("a b").toFile().list())
                .containsExactlyInAnyOrder("one.o", "one.s", "one.ll", "one.passes.jsonl");
        assertThat(run.err()).contains("Compiled 1 module", "1 other file skipped");
    }

    @Test
    void aBadModuleFailsAloneAndLosesItsOldArtifact() throws IOException {
        write("good.ll", GOOD);
        write("turns-bad.ll", GOOD);
        Run.of("compile", in, "--local", "--out", out).exited(0);
        write("turns-bad.ll", "define i32 @f() {\n  frobnicate\n}\n");

        Run run = Run.of("compile", in, "--local", "--out", out, "--json").exited(1);

        assertThat(out.toFile().list()).containsExactly("good.o");
        assertThat(run.err()).contains("turns-bad.ll:2:3: error: ", "  frobnicate\n  ^\n", "1 of 2 modules");
        JsonNode batch = JsonMapper.shared().readTree(run.out());
        assertThat(batch.at("/counts/failed").asInt()).isEqualTo(1);
        assertThat(batch.at("/failures/0/error/kind").asString()).isEqualTo("invalid-input");
    }

    @Test
    void inputsThatShareAnOutputAreRefusedBeforeAnythingRuns() throws IOException {
        Run run = Run.of("compile", write("x/a.ll", GOOD), write("y/a.ll", GOOD), "--local", "--out", out);

        assertThat(run.exited(2).err()).contains("two modules named a.ll");
        assertThat(out).doesNotExist();
    }

    @Test
    void anInputIsNotOverwrittenEvenThroughALink() throws IOException {
        Path input = write("a.ll", GOOD + "; mine\n");
        Files.createSymbolicLink(out, in);

        Run run = Run.of("compile", in, "--local", "--emit", "ll", "--out", out);

        assertThat(run.exited(2).err()).contains("would overwrite the input");
        assertThat(input).content().endsWith("; mine\n");
    }

    @Test
    void aModulePastTheSizeLimitFailsAlone() throws IOException {
        write("small.ll", GOOD);
        write("large.ll", GOOD + ";".repeat(100));

        Run run = Run.with("", Map.of("IRMILL_LIMITS_MODULE_BYTES", "100"), "compile", in, "--local", "--out", out);

        assertThat(run.exited(1).err()).contains("large.ll: error: ", "limit of 100 bytes");
        assertThat(out.toFile().list()).containsExactly("small.o");
    }

    @ParameterizedTest
    @CsvSource({
        "--emit=exe, unknown artifact kind",
        "--passes=nonesuch, nonesuch",
        "--passes=, --passes needs a value",
        "--target=arm, unknown target",
        "--server=x, neither --server nor --data",
        "--toolchain=llvm22, leave out --local",
        "missing.ll, missing.ll: no such file"
    })
    void wrongUsageIsNamed(String word, String message) throws IOException {
        Run run = Run.of("compile", write("a.ll", GOOD), "--local", "--out", out, word);

        assertThat(run.exited(2).err()).contains(message);
    }

    @Test
    void saysSoWhenNoServiceAnswers() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        int port;
        try (ServerSocket closedAgain = new ServerSocket(0, 1, loopback)) {
            port = closedAgain.getLocalPort();
        }
        String url = "http://" + loopback.getHostAddress() + ":" + port;

        Run run = Run.with("", Map.of("IRMILL_SERVER", url), "compile", write("a.ll", GOOD), "--out", out);

        assertThat(run.exited(2).err()).contains("no service at " + url);
    }

    @Test
    void aLocalRunLoadsNoSpringOrKafka() {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classes = System.getProperty("java.class.path");

        Command run = Command.run(
                java,
                "-verbose:class",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classes,
                Irmill.class.getName(),
                "compile",
                EXAMPLES,
                "--local",
                "--out",
                out);

        assertThat(run.succeeded().text().lines().map(line -> line.replaceFirst(" source: .*", "")))
                .anyMatch(line -> line.endsWith("X86Backend"))
                .noneMatch(line -> line.contains("springframework") || line.contains("kafka"));
    }
}
