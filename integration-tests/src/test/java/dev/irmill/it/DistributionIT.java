package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Programs;
import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The archive that {@code ./mvnw package} makes, unpacked and run as a user would. */
@EnabledIfSystemProperty(named = "irmill.jars", matches = "true")
class DistributionIT {
    @Test
    void runsFromAPathWithASpaceInAnAsciiLocale(@TempDir Path folder) throws IOException {
        Path home = Installation.home();
        Path link = Files.createSymbolicLink(folder.resolve("irmill"), home.resolve("bin/irmill"));
        Files.write(folder.resolve("kernel.ll"), Programs.kernel(1));
        Files.writeString(folder.resolve("inline.ll"), """
                define i32 @swap(i32 %x) {
                  %swapped = call i32 asm "bswap $0", "=r,0"(i32 %x)
                  ret i32 %swapped
                }
                """);
        String script = """
                cd "$1" && name=$(printf 'gr\\303\\274n') && cp "$2/examples/hello.ll" "$name.ll" &&
                LC_ALL=C ./irmill compile "$name.ll" kernel.ll inline.ll --local && gcc "irmill-out/$name.o" && ./a.out""";

        Command run =
                Command.run("sh", "-c", script, "sh", link.getParent(), home).succeeded();

        assertThat(run.text()).isEqualTo("Hello from irmill\n");
        assertThat(run.errors()).startsWith("Compiled 3 modules").hasLineCount(1);
        assertThat(folder.resolve("irmill-out/kernel.hsaco")).isNotEmptyFile();
    }

    @Test
    void tellsItsVersionAndCompletesCommandsAndFlags(@TempDir Path folder) throws IOException {
        String script = """
                cd "$1" && PATH=$0/bin:$PATH && irmill --version && source "$0/share/bash-completion/completions/irmill"
                offer() {
                    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*" COMPREPLY=()
                    $(complete -p irmill | sed 's/.*-F \\([^ ]*\\).*/\\1/') 2>/dev/null
                    echo "${COMPREPLY[*]}"
                }
                offer irmill dow
                offer irmill compile --loc""";

        Command run =
                Command.run("bash", "-c", script, Installation.home(), folder).succeeded();

        assertThat(run.text()).matches("irmill \\d+\\.\\d+\\.\\d+\ndownload\n--local\n");
    }

    @Test
    void theSampleProjectRunsOnTheLibraries(@TempDir Path folder) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path sample = Path.of("../samples/library/src/main/java/sample/CompileModule.java");
        Path object = folder.resolve("hello.o");

        Command.run(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Installation.home().resolve("lib/core/*"),
                        sample,
                        "../examples/hello.ll",
                        object)
                .succeeded();

        Command.run("gcc", object, "-o", folder.resolve("hello")).succeeded();
        assertThat(Command.run(folder.resolve("hello")).succeeded().text()).isEqualTo("Hello from irmill\n");
    }
}
