package dev.irmill.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs a batch on separate processes while it kills each of them in turn, and checks that no one could tell. */
public final class FaultRun implements AutoCloseable {
    /** Each service, the broker and the database. */
    public static final int VICTIMS = 7;

    private static final int FUNCTIONS = 60;
    private static final int LARGE_FUNCTIONS = 1_700;
    private static final int KERNEL_EVERY = 10;
    private static final int LARGE_EVERY = 250;
    private static final String QUERY = "emit=obj,ll,log&cache=false";

    private interface Fault {
        void strike() throws Exception;
    }

    private final Cluster cluster;
    private final List<Node> services = new ArrayList<>();
    private final Node store;
    private final List<Node> midends = new ArrayList<>();

    /** Starts the five services, the mid-end twice, and waits until all are healthy. */
    public FaultRun(Path folder, Map<String, String> midendSettings) throws IOException {
        cluster = new Cluster(folder);
        store = start(Cluster.STORE, Map.of());
        for (String service : List.of("frontend-svc", "backend-x86-svc", "backend-amdgpu-svc")) {
            start(service, Map.of());
        }
        midends.add(start(Cluster.MIDEND, midendSettings));
        midends.add(start(Cluster.MIDEND, Map.of()));
        awaitHealth();
    }

    private Node start(String service, Map<String, String> settings) throws IOException {
        Map<String, String> all = new HashMap<>(settings);
        all.put("IRMILL_WORKER_THREADS", "1");
        Node node = cluster.start(service, List.of(), Cluster.QUICK_JVM, all);
        services.add(node);
        return node;
    }

    public void awaitHealth() {
        services.forEach(Node::awaitHealth);
    }

    public Api api() {
        return store.api();
    }

    public JdbcTemplate jdbc() throws IOException {
        return cluster.jdbc();
    }

    /** The mid-end that has the settings. */
    public Node midend() {
        return midends.get(0);
    }

    /**
     * Freezes one worker, and then strikes the kills. After each fault, more modules must end before the next comes,
     * so that it meets a system at work and not one that is still starting. If the batch ends before the last fault,
     * it is submitted again.
     *
     * @return the number of batches that it took
     */
    public int run(int moduleCount, int kills, Consumer<String> narrator) throws Exception {
        Map<String, byte[]> modules = modules(moduleCount);
        List<Map.Entry<String, Fault>> faults = faults(kills);
        List<Long> batches =
                new ArrayList<>(List.of(api().submit(QUERY, modules).id()));
        for (int i = 0; i < faults.size(); i++) {
            Batch.Counts counts = awaitProgress(batches.get(batches.size() - 1), faults.size() - i);
            if (counts.pending() == 0) {
                Batch again = api().submit(QUERY, modules);
                batches.add(again.id());
                counts = again.counts();
            }
            narrator.accept(faults.get(i).getKey() + ", with " + counts.pending() + " modules pending");
            faults.get(i).getValue().strike();
        }
        Map<String, byte[]> expected = null;
        for (long id : batches) {
            Batch batch = api().awaitEnd(id);
            expected =
                    expected == null ? Local.artifacts(modules, batch.options().parse()) : expected;
            check(batch, moduleCount, expected);
        }
        awaitHealth();
        return batches.size();
    }

    /** Waits for a share of the pending modules to end. It is half of an even one, since they end in parcels. */
    private Batch.Counts awaitProgress(long batch, int faultsLeft) {
        Callable<Batch.Counts> counts = () -> api().batch(batch).counts();
        long pending = Api.eventually().until(counts, Objects::nonNull).pending();
        long share = Math.max(1, pending / (2L * (faultsLeft + 1)));
        return Api.eventually()
                .pollInterval(Duration.ofMillis(50))
                .until(counts, now -> now.pending() <= Math.max(0, pending - share));
    }

    private static Map<String, byte[]> modules(int count) {
        Map<String, byte[]> modules = new TreeMap<>();
        for (int i = 0; i < count; i++) {
            int functions = i % LARGE_EVERY == 1 ? LARGE_FUNCTIONS : FUNCTIONS;
            int seed = Programs.newSeed();
            modules.put(
                    "m" + i + ".ll", i % KERNEL_EVERY == 0 ? Programs.kernel(seed) : Programs.program(seed, functions));
        }
        return modules;
    }

    private List<Map.Entry<String, Fault>> faults(int kills) {
        List<Map.Entry<String, Fault>> round = new ArrayList<>();
        services.subList(0, 5).forEach(node -> round.add(Map.entry("kill -9 " + node, () -> restart(node))));
        round.add(2, Map.entry("kill -9 kafka", () -> restart(cluster.broker())));
        round.add(4, Map.entry("kill -9 postgres", this::restartDatabase));

        List<Map.Entry<String, Fault>> faults = new ArrayList<>();
        IntStream.range(0, kills).forEach(i -> faults.add(round.get(i % VICTIMS)));
        faults.add(0, Map.entry("freeze " + midends.get(1), this::freeze));
        return faults;
    }

    private static void restart(Node node) throws IOException {
        node.kill();
        node.start();
    }

    private void restartDatabase() throws Exception {
        cluster.killDatabase();
        Thread.sleep(Cluster.LOCK.toMillis());
        cluster.startDatabase();
    }

    /** Strikes once the mid-end has a parcel. The other takes it over, and this one finishes it too when it thaws. */
    private void freeze() throws InterruptedException {
        Api worker = midends.get(1).api();
        Api.eventually().until(() -> worker.metric("irmill_stage_wait_seconds_count") > 0);
        midends.get(1).freeze(Cluster.LOCK.plusSeconds(10));
    }

    private void check(Batch batch, int modules, Map<String, byte[]> expected) throws IOException {
        assertThat(batch.counts()).isEqualTo(new Batch.Counts(modules, 0, modules, 0, 0, 0));
        Local.assertSameFiles(api().artifacts(batch.id(), ""), expected);
        JdbcTemplate jdbc = cluster.jdbc();
        assertThat(jdbc.queryForObject("""
                        SELECT count(*) FROM module
                        JOIN stage_result ON stage_result.id IN (frontend_result, midend_result, backend_result)
                        WHERE batch_id = ? AND state = 'succeeded'""", Integer.class, batch.id())).isEqualTo(3 * modules);
        assertThat(jdbc.queryForObject("SELECT count(*) FROM outbox WHERE batch_id = ?", Integer.class, batch.id()))
                .isZero();
    }

    @Override
    public void close() {
        cluster.close();
    }
}
