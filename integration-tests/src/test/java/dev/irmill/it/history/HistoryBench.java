package dev.irmill.it.history;

import dev.irmill.cli.embedded.Embedded;
import dev.irmill.it.support.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.FileSystemUtils;

/** What {@code bench/history} runs, on an embedded system of its own. It exits with 1 if a goal is missed. */
public final class HistoryBench {
    private static final String USAGE = """
            bench/history queries [BATCHES [MODULES]]   query times; by default 34 batches of 30,000 modules
            bench/history blame FOLDER                  how often the pass that was left out of -O2 is the one blamed
            bench/history reduce MODULE               lines and CPU time of irmill reduce and of llvm-reduce""";

    private HistoryBench() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String which = arguments.length == 0 ? "" : arguments[0];
        if (!which.equals("queries") && !(List.of("blame", "reduce").contains(which) && arguments.length == 2)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        Path folder = Files.createTempDirectory("irmill-history");
        boolean held;
        try {
            held = which.equals("reduce")
                    ? new ReductionCost(folder).measure(Path.of(arguments[1]))
                    : measureOnAService(arguments, folder);
        } finally {
            FileSystemUtils.deleteRecursively(folder);
        }
        System.exit(held ? 0 : 1);
    }

    private static boolean measureOnAService(String[] arguments, Path folder) throws IOException {
        try (Embedded system = Embedded.start(folder.resolve("data"), "127.0.0.1", 0, Map.of("irmill.token", ""))) {
            Cli cli = new Cli(new Api(system.url(), ""));
            if (arguments[0].equals("blame")) {
                return new BlameAccuracy(cli, folder).measure(Path.of(arguments[1]));
            }
            int batches = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 34;
            int modules = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 30_000;
            LargeHistory history = LargeHistory.fill(cli.api(), system.bean(JdbcTemplate.class), batches, modules);
            return new QueryTimes(cli, history).measure();
        }
    }
}
