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
 * Whether a second mid-end process on a second core doubles the throughput. Two workers are measured first, and then
 * one of them, so that whatever the JIT still gains counts against the claim. While there is one worker, everything is
 * confined to its core, so that the other core is all that the two have over it.
 */
final class ScaleOut {
    private static final double GOAL = 1.6;
    private static final double MIDEND_SHARE = 0.85;
    private static final int FUNCTIONS = 300;
    private static final int REPEATS = 330;
    private static final int WARM_UP_MODULES = 160;

    private static final String QUERY =
            "emit=ll&cache=false&passes=sroa" + ",instcombine,sccp,simplifycfg".repeat(REPEATS);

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
            bench.addWorker(0);
            bench.addWorker(1);
            bench.compile(WARM_UP_MODULES);
            Round two = bench.measure();
            bench.leaveOneWorker();
            Round one = bench.measure();
            double gain = two.modulesPerSecond() / one.modulesPerSecond();
            System.out.printf("a second worker gives %.2f times the throughput (goal: %.1f)%n", gain, GOAL);
            return gain >= GOAL && Math.min(one.midendShare(), two.midendShare()) >= MIDEND_SHARE;
        }
    }

    private void addWorker(int core) throws IOException {
        Node worker = cluster.start(
                Cluster.MIDEND, List.of("taskset", "-c", "" + core), Cluster.throughputJvm("1g"), Map.of());
        worker.awaitHealth();
        workers.add(worker);
        confineTheRest("0-" + core);
    }

    private void leaveOneWorker() throws IOException {
        workers.remove(1).terminate();
        confineTheRest("0");
    }

    private void confineTheRest(String cores) throws IOException {
        for (ProcessHandle process : cluster.processesBut(Cluster.MIDEND)) {
            // A database connection may have closed since the list was made.
            Command.run("taskset", "--all-tasks", "--pid", "--cpu-list", cores, process.pid());
        }
    }

    private Round measure() throws IOException {
        double before = workerSeconds();
        Cost cost = compile(modules);
        Round round = new Round(modules / cost.wall(), (workerSeconds() - before) / cost.cpu());
        System.out.printf(
                "%d worker(s): %.2f modules/s, with %.0f%% of the machine's CPU time in the mid-end%n",
                workers.size(), round.modulesPerSecond(), 100 * round.midendShare());
        return round;
    }

    private Cost compile(int count) throws IOException {
        Map<String, byte[]> batch = Programs.programs(count, FUNCTIONS);
        Cost start = Cost.now();
        Batch ended = api.awaitEnd(api.submit(QUERY, batch).id(), PATIENCE);
        Cost cost = start.untilNow();
        assertThat(ended.counts().succeeded()).isEqualTo(count);
        return cost;
    }

    private double workerSeconds() {
        return workers.stream()
                .mapToDouble(worker -> worker.cpuTime().toNanos() / 1e9)
                .sum();
    }
}
