package dev.irmill.it.bench;

import dev.irmill.it.cluster.Deployment;
import dev.irmill.it.cluster.FaultRun;
import dev.irmill.it.cluster.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;

/** The commands of {@code bench/pipeline}. Each prints its figures, and exits with 0 only if its goal is met. */
public final class PipelineBench {
    private static final String USAGE = """
            usage: bench/pipeline faults [MODULES [KILLS]]     kill each process of a real cluster (5000, 20)
                   bench/pipeline faults-s3 [MODULES [KILLS]]  the same, with blobs in S3
                   bench/pipeline scale-out [MODULES]          one mid-end worker against two (400)
                   bench/pipeline many [MODULES]               small modules in a 1 GB heap (100000)
                   bench/pipeline huge [MEGABYTES]             one module in a 2 GB heap (100)
                   bench/pipeline noise [MEGABYTES]          an upload of random bytes in a 2 GB heap (1100)
                   bench/pipeline resubmit FOLDER              a corpus, and the same again from the cache""";

    private PipelineBench() {}

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("irmill-bench");
        boolean met = switch (args.length == 0 ? "" : args[0]) {
            case "faults" -> faults(folder, new Topology(3, true, false), args);
            case "faults-s3" -> faults(folder, new Topology(3, true, true), args);
            case "scale-out" -> ScaleOut.run(folder, number(args, 1, 400));
            case "many" -> Volume.many(folder, number(args, 1, 100_000));
            case "huge" -> Volume.huge(folder, number(args, 1, 100));
            case "noise" -> Noise.run(folder, number(args, 1, 1_100));
            case "resubmit" -> args.length == 2 ? Volume.resubmit(folder, Path.of(args[1])) : usage();
            default -> usage();
        };
        // After an exception the folder stays, for its logs.
        PathUtils.deleteDirectory(folder);
        System.exit(met ? 0 : 1);
    }

    private static int number(String[] args, int index, int standard) {
        return index < args.length ? Integer.parseInt(args[index]) : standard;
    }

    private static boolean usage() {
        System.err.println(USAGE);
        return false;
    }

    private static boolean faults(Path folder, Topology topology, String[] args) throws Exception {
        int modules = number(args, 1, 5_000);
        int kills = number(args, 2, 20);
        System.out.println("Logs are in " + folder);
        try (Deployment system = new Deployment(folder, topology, Map.of())) {
            Instant start = Instant.now();
            Consumer<String> narrator = fault -> System.out.printf("%3d s: %s%n", secondsSince(start), fault);
            int ended = new FaultRun(system, modules).run(kills, narrator);
            System.out.printf(
                    "%d modules, %d kills, 1 freeze, %d s: every module ended once, with the bytes of --local%n",
                    ended, kills, secondsSince(start));
        }
        return true;
    }

    private static long secondsSince(Instant start) {
        return Duration.between(start, Instant.now()).toSeconds();
    }
}
