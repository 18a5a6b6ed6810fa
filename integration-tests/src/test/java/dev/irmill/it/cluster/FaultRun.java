package dev.irmill.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs a batch on separate processes while it kills each of them in turn, and checks that no one could tell. */
public final class FaultRun {
    private static final int FUNCTIONS = 60;
    private static final int LARGE_FUNCTIONS = 1_700;
    private static final int KERNEL_EVERY = 10;
    private static final int LARGE_EVERY = 250;
    private static final String SUBMIT = "/api/v1/batches?emit=obj,ll,log&cache=false";

    /** A batch that follows the first has so many times fewer modules. */
    private static final int SEQUEL_DIVISOR = 4;

    private final Deployment system;
    private final List<byte[]> sources;
    private final List<Batch> batches = new ArrayList<>();

    public FaultRun(Deployment system, int modules) {
        this.system = system;
        this.sources = IntStream.range(0, modules).mapToObj(FaultRun::source).toList();
    }

    private static byte[] source(int index) {
        int functions = index % LARGE_EVERY == 1 ? LARGE_FUNCTIONS : FUNCTIONS;
        int seed = Programs.newSeed();
        return index % KERNEL_EVERY == 0 ? Programs.kernel(seed) : Programs.program(seed, functions);
    }

    /** The kills that it takes to strike each kind of process, each store and each broker once. */
    public int victims() {
        return Fault.kills(system).size();
    }

    /**
     * Freezes one worker, and then strikes the kills. After each fault, more modules must end before the next comes,
     * so that it meets a system at work and not one that is still starting. If the batch ends before the last fault,
     * a part of it is submitted again.
     *
     * @return the modules of all batches
     */
    public int run(int kills, Consumer<String> narrator) throws Exception {
        List<Fault> round = Fault.kills(system);
        List<Fault> faults =
                new ArrayList<>(List.of(Fault.freeze(system.midends().get(1))));
        IntStream.range(0, kills).forEach(i -> faults.add(round.get(i % round.size())));

        submit(sources.size());
        long pending = awaitProgress(faults.size());
        for (int i = 0; i < faults.size(); i++) {
            if (pending == 0) {
                pending = submit(Math.max(1, sources.size() / SEQUEL_DIVISOR));
            }
            Fault fault = faults.get(i);
            narrator.accept(fault.name() + ", with " + pending + " modules pending");
            fault.strike().run();
            pending = awaitProgress(faults.size() - i - 1);
            fault.repair().run();
        }
        checkBatches();
        checkBucket();
        system.awaitHealth();
        return batches.stream().mapToInt(batch -> batch.counts().total()).sum();
    }

    /** The first so many modules, by name. */
    private Map<String, byte[]> modules(int count) {
        Map<String, byte[]> modules = new LinkedHashMap<>();
        IntStream.range(0, count).forEach(i -> modules.put("m" + i + ".ll", sources.get(i)));
        return modules;
    }

    /** As a careful client does it, since the store may not yet be over the last fault. */
    private int submit(int count) {
        byte[] archive = Api.tar(modules(count));
        String key = UUID.randomUUID().toString();
        Callable<Batch> attempt = () -> {
            Api api = system.api();
            return Api.batchOf(api.send(api.post(SUBMIT, archive).header("Idempotency-Key", key)), 202);
        };
        batches.add(Api.eventually().until(attempt, Objects::nonNull));
        return count;
    }

    /**
     * Waits for a share of the pending modules to end, and returns how many are left. The share is half of an even one,
     * since they end in parcels.
     */
    private long awaitProgress(int faultsLeft) throws IOException {
        JdbcTemplate jdbc = system.cluster().jdbc();
        long batch = batches.get(batches.size() - 1).id();
        Callable<Long> pending = () ->
                jdbc.queryForObject("SELECT total - succeeded - failed FROM batch WHERE id = ?", Long.class, batch);
        long before = Api.eventually().until(pending, Objects::nonNull);
        long share = Math.max(1, before / (2L * (faultsLeft + 1)));
        return Api.eventually()
                .alias("more modules end")
                .pollInterval(Duration.ofMillis(200))
                .until(pending, now -> now <= Math.max(0, before - share));
    }

    private void checkBatches() throws IOException {
        Map<String, byte[]> local =
                Local.artifacts(modules(sources.size()), batches.get(0).options());
        for (Batch batch : batches) {
            Set<String> names = modules(batch.counts().total()).keySet();
            Map<String, byte[]> expected = new HashMap<>(local);
            expected.keySet().removeIf(path -> !names.contains(path.substring(0, path.indexOf('.')) + ".ll"));
            check(system.api().awaitEnd(batch.id()), names.size(), expected);
        }
    }

    private void checkBucket() {
        system.cluster()
                .s3()
                .ifPresent(server ->
                        assertThat(server.objects("")).as("objects in S3").isNotEmpty());
    }

    private void check(Batch batch, int modules, Map<String, byte[]> expected) throws IOException {
        assertThat(batch.counts()).isEqualTo(new Batch.Counts(modules, 0, modules, 0, 0, 0));
        Local.assertSameFiles(system.api().artifacts(batch.id(), ""), expected);
        JdbcTemplate jdbc = system.cluster().jdbc();
        assertThat(jdbc.queryForObject("""
                        SELECT count(*) FROM module
                        JOIN stage_result ON stage_result.id IN (frontend_result, midend_result, backend_result)
                        WHERE batch_id = ? AND state = 'succeeded'""", Integer.class, batch.id())).isEqualTo(3 * modules);
        assertThat(jdbc.queryForObject("SELECT count(*) FROM outbox WHERE batch_id = ?", Integer.class, batch.id()))
                .isZero();
    }
}
