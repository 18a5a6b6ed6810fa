package dev.irmill.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.cli.Irmill;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.io.file.PathUtils;

/** The embedded pipeline with many modules, a huge one, and a corpus that it has seen before. */
final class Volume implements AutoCloseable {
    private static final double GOAL_MILLIS_PER_MODULE = 1.6;

    /** Room for the parcels under way, whatever the number of modules. A million names alone would not fit. */
    private static final int GOAL_HEAP_GROWTH_MB = 100;

    private static final double GOAL_RESUBMIT_SHARE = 1.0 / 3;
    private static final int SMALL_FUNCTIONS = 5;

    private final Path folder;
    private final Process server;
    private final Api api;

    /** Starts {@code irmill serve}. */
    private Volume(Path folder, String heap) throws IOException {
        this.folder = folder;
        int port = Ports.free(1)[0];
        server = irmill(Cluster.throughputJvm(heap), "serve", "--port", port, "--data", folder.resolve("data"));
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
        api = new Api(URI.create("http://" + Ports.LOOPBACK + ":" + port), "");
        Api.eventually()
                .failFast(() -> !server.isAlive())
                .until(() -> api.get("/actuator/health").statusCode() == 200);
    }

    private static Process irmill(List<String> jvmFlags, Object... arguments) throws IOException {
        List<String> command = Cluster.java(List.of(), jvmFlags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Irmill.class.getName()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        return new ProcessBuilder(command).inheritIO().start();
    }

    static boolean many(Path folder, int modules) throws IOException, InterruptedException {
        Path archive = writeSmallModules(folder.resolve("many.tar"), modules);
        try (Volume volume = new Volume(folder, "1g")) {
            LiveHeap heap = new LiveHeap(volume.server, volume.api);
            Cost start = Cost.now();
            Process client = volume.startClient(archive);
            heap.sampleUntilExit(client);
            Cost cost = start.untilNow();
            assertThat(client.exitValue()).isZero();
            assertThat(volume.api.batch(1).counts().succeeded()).isEqualTo(modules);

            double each = 1000 * cost.cpu() / modules;
            System.out.printf(
                    "%d modules of %d bytes in a 1 GB heap: %.0f s, %.2f ms of CPU each (goal: %.1f)%n",
                    modules, Programs.program(1, SMALL_FUNCTIONS).length, cost.wall(), each, GOAL_MILLIS_PER_MODULE);
            volume.describeLoad(modules);
            System.out.printf(
                    "the server's live heap grew by %d MB at most (goal: %d): %s%n",
                    heap.growth(), GOAL_HEAP_GROWTH_MB, heap);
            return each <= GOAL_MILLIS_PER_MODULE && heap.growth() <= GOAL_HEAP_GROWTH_MB;
        }
    }

    private static Path writeSmallModules(Path archive, int modules) throws IOException {
        try (OutputStream file = Files.newOutputStream(archive);
                TarArchiveOutputStream tar = new TarArchiveOutputStream(new BufferedOutputStream(file), "UTF-8")) {
            for (int i = 0; i < modules; i++) {
                byte[] module = Programs.program(Programs.newSeed(), SMALL_FUNCTIONS);
                TarArchiveEntry entry = new TarArchiveEntry("m" + i + ".ll");
                entry.setSize(module.length);
                tar.putArchiveEntry(entry);
                tar.write(module);
                tar.closeArchiveEntry();
            }
        }
        return archive;
    }

    static boolean huge(Path folder, int megabytes) throws IOException {
        int functions = (int) (((long) megabytes << 20) / Programs.FUNCTION_BYTES) + 1;
        Path module = Files.write(folder.resolve("huge.ll"), Programs.program(1, functions));
        try (Volume volume = new Volume(folder, "2g")) {
            Cost cost = volume.compile(module);
            String printed = Programs.linkAndRun(Files.readAllBytes(folder.resolve("out/huge.o")), folder);
            System.out.printf(
                    "one module of %d MB in a 2 GB heap: %.0f s, %.0f s of CPU%n",
                    Files.size(module) >> 20, cost.wall(), cost.cpu());
            return printed.equals(Programs.outputOf(1));
        }
    }

    static boolean resubmit(Path folder, Path corpus) throws IOException {
        try (Volume volume = new Volume(folder, "2g")) {
            Cost first = volume.compile(corpus);
            Cost second = volume.compile(corpus);
            Batch.Counts counts = volume.api.batch(2).counts();
            double share = second.wall() / first.wall();
            System.out.printf(
                    "first %.1f s, again %.1f s with %d of %d modules cached: %.2f of the time (goal: %.2f)%n",
                    first.wall(), second.wall(), counts.cached(), counts.total(), share, GOAL_RESUBMIT_SHARE);
            return share <= GOAL_RESUBMIT_SHARE && counts.cached() == counts.total();
        }
    }

    /** All that a user waits for: the client's start, the upload, the work and the download. */
    private Cost compile(Path input) throws IOException {
        Cost start = Cost.now();
        assertThat(startClient(input).onExit().join().exitValue()).isZero();
        return start.untilNow();
    }

    private Process startClient(Path input) throws IOException {
        return irmill(Cluster.QUICK_JVM, "compile", input, "--server", api.server(), "--out", folder.resolve("out"));
    }

    /** The figures that tell how far one database and one store can go. */
    private void describeLoad(int modules) throws IOException {
        Path postgres = folder.resolve("data/postgres/data");
        long pid = Long.parseLong(
                Files.readAllLines(postgres.resolve("postmaster.pid")).get(0));
        ProcessHandle main = ProcessHandle.of(pid).orElseThrow();
        double seconds = Stream.concat(Stream.of(main), main.descendants())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .mapToDouble(time -> time.toNanos() / 1e9)
                .sum();
        System.out.printf(
                "for each module: %.2f ms in stages, %.2f ms of the server's CPU, %.2f ms of PostgreSQL's, %d bytes of tables%n",
                1000 * api.metric("irmill_stage_duration_seconds_sum") / modules,
                (double) server.info().totalCpuDuration().orElseThrow().toMillis() / modules,
                1000 * seconds / modules,
                PathUtils.sizeOfDirectory(postgres.resolve("base")) / modules);
    }

    @Override
    public void close() {
        server.destroy();
        server.onExit().join();
    }
}
