package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.history.Cli;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import dev.irmill.testing.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code irmill cc} as a build runs it: through the launcher, the client and the resident process. */
@EnabledIfSystemProperty(named = "irmill.jars", matches = "true")
@ExtendWith(SharedSystem.Resolver.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CcIT {
    private static final String MAIN = """
            #include <stdio.h>
            #include "answer.h"
            int main(void) { printf("%d", answer()); }
            """;

    @TempDir
    static Path runtime;

    private static Path home;

    @TempDir
    Path folder;

    private final Api api;

    CcIT(SharedSystem system) {
        this.api = system.api();
    }

    @BeforeAll
    static void findInstallation() throws IOException {
        Llvm.tool("clang");
        home = Installation.home();
    }

    @AfterAll
    static void stop() {
        Command.run("env", "XDG_RUNTIME_DIR=" + runtime, home.resolve("bin/irmill"), "stop")
                .succeeded();
    }

    @BeforeEach
    void writeSources() throws IOException {
        Files.writeString(folder.resolve("main.c"), MAIN);
        Files.writeString(folder.resolve("answer.h"), "int answer(void);\n");
        Files.writeString(folder.resolve("answer.c"), "int answer(void) { return 42; }\n");
    }

    private Command shell(String script) {
        String setting =
                "cd \"$0\"; export PATH=\"$1/bin:$PATH\" XDG_RUNTIME_DIR=\"$2\" XDG_DATA_HOME=\"$0\" TMPDIR=\"$0/tmp\"; mkdir -p tmp; ";
        return Command.run("sh", "-ec", setting + script, folder, home, runtime);
    }

    private static List<Path> sockets() throws IOException {
        try (Stream<Path> files = Files.walk(runtime)) {
            return files.filter(file -> file.toString().endsWith(".sock")).toList();
        }
    }

    private static List<ProcessHandle> residents() {
        return ProcessHandle.allProcesses().filter(CcIT::isResident).toList();
    }

    private static boolean isResident(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"), StandardCharsets.ISO_8859_1)
                    .contains("resident\0" + runtime);
        } catch (IOException ended) {
            return false;
        }
    }

    @Test
    void aMakefileBuildsUnchangedAndTheCodeIsIrmills() throws IOException {
        Files.writeString(
                folder.resolve("Makefile"), "CFLAGS = -O2 -MMD -MP -ffunction-sections\nmain: main.o answer.o\n");

        assertThat(shell(Tools.find("make") + " -s -j2 CC='irmill cc'; ./main")
                        .succeeded()
                        .text())
                .isEqualTo("42");
        assertThat(folder.resolve("main.d")).hasContent("main.o: main.c answer.h\nanswer.h:\n");
        shell("""
                clang-22 -O2 -Xclang -disable-llvm-passes -c -emit-llvm answer.c
                irmill compile --local --function-sections answer.bc""").succeeded();
        assertThat(folder.resolve("answer.o")).hasSameBinaryContentAs(folder.resolve("irmill-out/answer.o"));
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void oneCommandCompilesAssemblesAndLinks() throws IOException {
        Files.writeString(folder.resolve("flags"), "-O1 'the answer.s' -o program\n");
        Files.writeString(
                folder.resolve("throws.cpp"), "int main() { try { throw 3; } catch (int x) { return x - 3; } }\n");

        Command run = shell("""
                irmill cc -O2 -S -x c - -o - < answer.c > 'the answer.s'
                irmill cc main.c @flags
                ./program
                irmill c++ -Os throws.cpp
                ./a.out""").succeeded();

        assertThat(run.text()).isEqualTo("42");
        assertThat(run.errors()).isEmpty();
        assertThat(folder.resolve("the answer.s")).content().contains(".Lfunc_begin$");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--version",
                "-E main.c",
                "-MM main.c",
                "-c missing.c",
                "--no-such-flag main.c",
                "-c broken.c",
                "-c broken.c -pedantic -x c",
                "-Wall -Werror -c unused.c",
                "-Wall -c unused.c -Lunused"
            })
    void whatIsNotCodeIsClangs(String arguments) throws IOException {
        Files.writeString(folder.resolve("broken.c"), "int broken(void) { return missing; }\n");
        Files.writeString(folder.resolve("unused.c"), "void f(void) { int unused; }\n");

        Command ours = shell("irmill cc " + arguments);
        Command clangs = shell("clang-22 " + arguments);

        assertThat(List.of(ours.exitCode(), ours.text(), ours.errors()))
                .isEqualTo(List.of(clangs.exitCode(), clangs.text(), clangs.errors()));
    }

    @ParameterizedTest
    @CsvSource({
        "-fsplit-stack, split-stack",
        "-femulated-tls, -femulated-tls",
        "-m32, the target i386",
        "-mllvm -licm-versioning-max-depth-threshold=3, -mllvm -licm"
    })
    void whatIrmillCannotDoFailsByNameAndLeavesNoObject(String flag, String cause) {
        Command run = shell("touch answer.o; irmill cc -O2 -c answer.c " + flag);

        assertThat(run.exitCode()).isOne();
        assertThat(run.errors()).contains("answer.c: error:", cause);
        assertThat(folder.resolve("answer.o")).doesNotExist();
    }

    @Test
    void linkTimeOptimizationLeavesNoCodeToLlvm() {
        Command run =
                shell("irmill cc -O2 -flto -c answer.c; head -c 4 answer.o").succeeded();

        assertThat(run.text()).endsWith("ELF");
        assertThat(run.errors()).contains("-flto has no effect");
    }

    @Test
    void aSanitizersChecksAreInTheCode() throws IOException {
        Files.writeString(
                folder.resolve("overrun.c"),
                "int table[2];\nint main(int count, char **words) { return table[count + 1]; }\n");

        assertThat(shell("irmill cc -O2 -fsanitize=address overrun.c; ASAN_OPTIONS=symbolize=0 ./a.out")
                        .errors())
                .contains("global-buffer-overflow");
    }

    @Test
    void labelledBuildsBecomeBatchesThatCanBeCompared() {
        String script = """
                export IRMILL_SERVER=SERVICE
                IRMILL_LABEL=cc-before irmill cc -O2 -c main.c answer.c
                mkdir copy; cp *.[ch] copy; cd copy; sed -i s/42/43/ answer.c
                IRMILL_LABEL=cc-after irmill cc -O2 -c main.c
                IRMILL_LABEL=cc-after irmill cc -O2 -c answer.c
                irmill compare cc-before cc-after --json""".replace("SERVICE", api.server().toString());

        JsonNode comparison =
                JsonMapper.shared().readTree(shell(script).succeeded().text());

        assertThat(comparison
                        .path("items")
                        .valueStream()
                        .map(item -> item.path("function").asString()))
                .containsExactly("answer");
        assertThat(new Cli(api).run("show", "cc-after").exited(0).out()).contains("2 total, 2 succeeded");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void theResidentProcessIsPrivateAndIsReplacedStoppedOrLeavesIdle() throws IOException {
        shell("irmill cc -c answer.c").succeeded();
        List<ProcessHandle> first = residents();
        Path socket = sockets().get(0);
        assertThat(first).hasSize(1);
        assertThat(Files.getPosixFilePermissions(socket)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Files.getPosixFilePermissions(socket.getParent()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));

        shell("chmod u+w \"$1/lib/core/irmill.jar\"; irmill cc -c answer.c").succeeded();
        Api.eventually().until(() -> residents().size() == 1 && !residents().equals(first));

        shell("irmill stop").succeeded();
        assertThat(residents()).isEmpty();

        shell("IRMILL_IDLE_SECONDS=1 irmill cc -c answer.c").succeeded();
        Api.eventually().until(() -> residents().isEmpty());
        assertThat(sockets()).isEmpty();
    }
}
