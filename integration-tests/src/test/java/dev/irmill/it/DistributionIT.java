package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Programs;
import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The archive that {@code ./mvnw package} makes, unpacked and run as a user would. */
@EnabledIfSystemProperty(named = "irmill.jars", matches = "true")
class DistributionIT {
    @Test
    void runsFromAPathWithASpaceInAnAsciiLocale(@TempDir Path folder) throws IOException {
        Path home = Files.createDirectory(folder.resolve("my tools"));
        Path archive;
        try (Stream<Path> built = Files.list(Path.of("..", "cli", "target"))) {
            archive = built.filter(file -> file.toString().endsWith(".tar.gz"))
                    .findFirst()
                    .orElseThrow();
        }
        Command.run("tar", "-xzf", archive, "--strip-components=1", "-C", home).succeeded();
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
}
