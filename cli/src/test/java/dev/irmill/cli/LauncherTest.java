package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the launcher gives a command, as the JVM reports it. */
class LauncherTest {
    private static final long MEGABYTE = 1 << 20;

    @TempDir
    Path home;

    @Test
    void theHeapStartsWithWhatItsCoresNeedAndCanGrow() throws IOException {
        String flags = flagsWith("", "serve");
        long cores = Long.parseLong(Command.run("nproc").succeeded().text().strip());

        assertThat(valueOf("InitialHeapSize", flags)).isLessThanOrEqualTo(cores * 300 * MEGABYTE);
        assertThat(valueOf("MaxNewSize", flags)).isLessThanOrEqualTo(cores * 160 * MEGABYTE);
        assertThat(valueOf("MaxHeapSize", flags)).isGreaterThan(valueOf("InitialHeapSize", flags));
    }

    @Test
    void aUsersSmallHeapIsMostlyForWhatStaysAlive() throws IOException {
        String flags = flagsWith("-Xmx256m", "serve");

        assertThat(valueOf("MaxHeapSize", flags)).isEqualTo(256 * MEGABYTE);
        assertThat(valueOf("MaxNewSize", flags)).isLessThan(100 * MEGABYTE);
    }

    @Test
    void onlyMuchWorkGetsTheOptimizingJit(@TempDir Path inputs) throws IOException {
        byte[] noise = new byte[13 << 20];
        new Random(1).nextBytes(noise);
        Path archive = Files.write(inputs.resolve("many modules.tar.zst"), noise);

        assertThat(valueOf("TieredStopAtLevel", flagsWith("", "compile", "--local", inputs)))
                .isOne();
        assertThat(valueOf("TieredStopAtLevel", flagsWith("", "compile", "--local", archive)))
                .isEqualTo(4);
    }

    @Test
    void aCacheThatCannotBeMadeIsTriedOnce() throws IOException {
        flagsWith("", "opt");
        Path[] left = caches();
        FileTime first = Files.getLastModifiedTime(left[0]);
        flagsWith("", "opt");

        assertThat(caches()).containsExactly(left[0]);
        assertThat(left[0]).content().contains("Rehearsal");
        assertThat(Files.getLastModifiedTime(left[0])).isEqualTo(first);
    }

    private Path[] caches() throws IOException {
        try (Stream<Path> files = Files.list(home.resolve("cds"))) {
            return files.toArray(Path[]::new);
        }
    }

    /** An installation with no code: the JVM only prints its flags. */
    @BeforeEach
    void install() throws IOException {
        PathUtils.copyDirectory(Path.of("src/main/dist"), home);
        Files.createFile(Files.createDirectories(home.resolve("lib/core")).resolve("irmill.jar"));
    }

    private String flagsWith(String options, Object... words) {
        String variable = "IRMILL_JAVA_OPTS=" + options + " -XX:+PrintFlagsFinal -version";
        Stream<Object> launcher = Stream.of("env", variable, "sh", home.resolve("bin/irmill"));
        return Command.run(Stream.concat(launcher, Stream.of(words)).toArray())
                .succeeded()
                .text();
    }

    private static long valueOf(String flag, String flags) {
        Matcher value = Pattern.compile(" " + flag + " += (\\d+)").matcher(flags);
        assertThat(value.find()).as(flag).isTrue();
        return Long.parseLong(value.group(1));
    }
}
