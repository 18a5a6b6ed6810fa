package dev.irmill.it.history;

import dev.irmill.cli.embedded.Embedded;
import dev.irmill.it.support.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.FileSystemUtils;

/** What {@code bench/history} runs, on an embedded system of its own. It exits with 1 if a goal is missed. */
public final class HistoryBench {
    private static final String USAGE = """
            bench/history queries [BATCHES [MODULES]]   query times; by default 34 batches of 30,000 modules
            bench/history blame FOLDER                  how often the pass that was left out of -O2 is the one blamed""";

    private HistoryBench() {}

    public static void main(String[] arguments) throws IOException {
        String which = arguments.length == 0 ? "" : arguments[0];
        if (!which.equals("queries") && !(which.equals("blame") && arguments.length == 2)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        Path folder = Files.createTempDirectory("irmill-history");
        boolean held;
        try (Embedded system = Embedded.start(folder.resolve("data"), "127.0.0.1", 0, Map.of("irmill.token", ""))) {
            Cli cli = new Cli(new Api(system.url(), ""));
            if (which.equals("blame")) {
                held = new BlameAccuracy(cli, folder).measure(Path.of(arguments[1]));
            } else {
                int batches = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 34;
                int modules = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 30_000;
                LargeHistory history = LargeHistory.fill(cli.api(), system.bean(JdbcTemplate.class), batches, modules);
                held = new QueryTimes(cli, history).measure();
            }
        } finally {
            FileSystemUtils.deleteRecursively(folder);
        }
        System.exit(held ? 0 : 1);
    }
}
