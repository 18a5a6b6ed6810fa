package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The heap that the launcher gives a server, as the JVM reports it. */
class LauncherTest {
    private static final long MEGABYTE = 1 << 20;

    @TempDir
    Path home;

    @Test
    void theHeapStartsWithWhatItsCoresNeedAndCanGrow() throws IOException {
        String flags = flagsWith("");
        long cores = Long.parseLong(Command.run("nproc").succeeded().text().strip());

        assertThat(valueOf("InitialHeapSize", flags)).isLessThanOrEqualTo(cores * 448 * MEGABYTE);
        assertThat(valueOf("MaxNewSize", flags)).isLessThanOrEqualTo(cores * 224 * MEGABYTE);
        assertThat(valueOf("MaxHeapSize", flags)).isGreaterThan(valueOf("InitialHeapSize", flags));
    }

    @Test
    void aUsersSmallHeapIsMostlyForWhatStaysAlive() throws IOException {
        String flags = flagsWith("-Xmx256m");

        assertThat(valueOf("MaxHeapSize", flags)).isEqualTo(256 * MEGABYTE);
        assertThat(valueOf("MaxNewSize", flags)).isLessThan(100 * MEGABYTE);
    }

    private String flagsWith(String options) throws IOException {
        PathUtils.copyDirectory(Path.of("src/main/dist"), home);
        Files.createFile(Files.createDirectories(home.resolve("lib/core")).resolve("irmill.jar"));
        String variable = "IRMILL_JAVA_OPTS=" + options + " -XX:+PrintFlagsFinal -version";
        return Command.run("env", variable, "sh", home.resolve("bin/irmill"), "serve")
                .succeeded()
                .text();
    }

    private static long valueOf(String flag, String flags) {
        Matcher value = Pattern.compile(" " + flag + " += (\\d+)").matcher(flags);
        assertThat(value.find()).as(flag).isTrue();
        return Long.parseLong(value.group(1));
    }
}
