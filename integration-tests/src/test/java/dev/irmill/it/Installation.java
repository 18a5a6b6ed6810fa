package dev.irmill.it;

import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The archive that {@code ./mvnw package} makes, unpacked once for all tests, in a folder with a blank in its name. */
final class Installation {
    private static Path home;

    private Installation() {}

    static synchronized Path home() throws IOException {
        if (home == null) {
            Path folder = Path.of("target", "my tools").toAbsolutePath();
            Command.run("rm", "-rf", folder).succeeded();
            Files.createDirectory(folder);
            try (Stream<Path> built = Files.list(Path.of("..", "cli", "target"))) {
                Path archive = built.filter(file -> file.toString().endsWith(".tar.gz"))
                        .findFirst()
                        .orElseThrow();
                Command.run("tar", "-xzf", archive, "--strip-components=1", "-C", folder)
                        .succeeded();
            }
            home = folder;
        }
        return home;
    }
}
