package dev.irmill.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.cluster.Node;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Whether a second mid-end process on a second core doubles the throughput. While there is one worker, everything is
 * confined to its core, so that the other core is all that the second run gains.
 */
final class ScaleOut {
    private static final double GOAL = 1.6;
    private static final double MIDEND_SHARE = 0.85;
    private static final int FUNCTIONS = 300;
    private static final int REPEATS = 140;
    private static final int WARM_UP_MODULES = 120;

    private static final String QUERY =
            "emit=ll&cache=false&passes=sroa" + ",instcombine,gvn,sccp,licm,dse,adce,simplifycfg".repeat(REPEATS);

    private static final Duration PATIENCE = Duration.ofHours(1);

    private final Cluster cluster;
    private final Api api;
    private final int modules;
    private final List<Node> workers = new ArrayList<>();

    private record Round(double modulesPerSecond, double midendShare) {}

    private ScaleOut(Cluster cluster, int modules) throws IOException {
        this.cluster = cluster;
        this.modules = modules;
        Node store = cluster.start(Cluster.STORE, List.of(), Cluster.QUICK_JVM, Map.of());
        Node frontend = cluster.start("frontend-svc", List.of(), Cluster.QUICK_JVM, Map.of());
        store.awaitHealth();
        frontend.awaitHealth();
        this.api = store.api();
    }

    static boolean run(Path folder, int modules) throws IOException {
        try (Cluster cluster = new Cluster(folder)) {
            ScaleOut bench = new ScaleOut(cluster, modules);
            Round one = bench.addWorker(0);
            Round two = bench.addWorker(1);
            double gain = two.modulesPerSecond() / one.modulesPerSecond();
            System.out.printf("a second worker gives %.2f times the throughput (goal: %.1f)%n", gain, GOAL);
            return gain >= GOAL && one.midendShare() >= MIDEND_SHARE;
        }
    }

    private Round addWorker(int core) throws IOException {
        Node worker = cluster.start(
                Cluster.MIDEND, List.of("taskset", "-c", "" + core), Cluster.throughputJvm("1g"), Map.of());
        worker.awaitHealth();
        confineTheRest("0-" + core);
        workers.add(worker);
        measure(WARM_UP_MODULES);
        Round round = measure(modules);
        System.out.printf(
                "%d worker(s): %.2f modules/s, with %.0f%% of the machine's CPU time in the mid-end%n",
                workers.size(), round.modulesPerSecond(), 100 * round.midendShare());
        return round;
    }

    private void confineTheRest(String cores) throws IOException {
        for (ProcessHandle process : cluster.processesBut(Cluster.MIDEND)) {
            // A database connection may have closed since the list was made.
            Command.run("taskset", "--all-tasks", "--pid", "--cpu-list", cores, process.pid());
        }
    }

    private Round measure(int count) throws IOException {
        Map<String, byte[]> batch = Programs.programs(count, FUNCTIONS);
        double before = workerSeconds();
        Cost start = Cost.now();
        Batch ended = api.awaitEnd(api.submit(QUERY, batch).id(), PATIENCE);
        Cost cost = start.untilNow();
        assertThat(ended.counts().succeeded()).isEqualTo(count);
        return new Round(count / cost.wall(), (workerSeconds() - before) / cost.cpu());
    }

    private double workerSeconds() {
        return workers.stream()
                .mapToDouble(worker -> worker.cpuTime().toNanos() / 1e9)
                .sum();
    }
}
