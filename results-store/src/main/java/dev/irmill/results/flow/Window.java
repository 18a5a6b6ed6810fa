package dev.irmill.results.flow;

import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.Parcel;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.results.flow.CachePlanner.Plan;
import dev.irmill.results.flow.Outbox.Waiting;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Keeps a few parcels of a batch on the bus for each core that the workers have, and no more.
 *
 * <p>That is enough to keep them all busy. And since the rest waits in the database, a new batch queues behind a few
 * parcels rather than a million modules, and a cancelled one stops at once.
 */
@Component
class Window {
    private static final int PARCELS_PER_CORE = 3;

    /** What filling a window came to. */
    enum Filling {
        /** Nothing more can be sent until a report arrives. */
        FULL,
        /** The cache ended modules, so there is room for more. */
        AGAIN,
        /** The batch must wait for its toolchain's workers to sign the roster. */
        SOON
    }

    private final TransactionTemplate transaction;
    private final Outbox outbox;
    private final StageResults results;
    private final Ledger ledger;
    private final Roster roster;
    private final Topics topics;
    private final Bus bus;

    Window(
            TransactionTemplate transaction,
            Outbox outbox,
            StageResults results,
            Ledger ledger,
            Roster roster,
            Topics topics,
            Bus bus) {
        this.transaction = transaction;
        this.outbox = outbox;
        this.results = results;
        this.ledger = ledger;
        this.roster = roster;
        this.topics = topics;
        this.bus = bus;
    }

    /** Parcels are sent before the commit that marks them so: a crash in between sends them twice, never not at all. */
    Filling fill(long id) {
        return transaction.execute(status -> ledger.open(id).map(this::fill).orElse(Filling.FULL));
    }

    private Filling fill(Batch batch) {
        CompileOptions options = batch.options();
        List<Roster.Entry> workers = roster.alive(options.toolchain());
        Map<StageKind, String> builds = options.isOn(BatchOption.CACHE) ? buildsFor(batch, workers) : Map.of();
        if (options.isOn(BatchOption.CACHE)
                && workers.stream().anyMatch(worker -> !builds.containsKey(worker.stage()))) {
            return Filling.SOON;
        }
        topics.create(options.toolchain());
        CachePlanner planner = new CachePlanner(results, options, builds);
        int cores = coresOf(workers);
        boolean endedLarge = fill(batch, true, planner, cores);
        boolean endedSmall = fill(batch, false, planner, cores);
        return endedLarge || endedSmall ? Filling.AGAIN : Filling.FULL;
    }

    /** The newest worker's build for each stage. A toolchain can change on disk, so only a fresh word on it counts. */
    private static Map<StageKind, String> buildsFor(Batch batch, List<Roster.Entry> workers) {
        Map<StageKind, String> builds = new EnumMap<>(StageKind.class);
        for (Roster.Entry worker : workers) {
            if (worker.toolchain().isEmpty() || worker.signedAt().isAfter(batch.createdAt())) {
                builds.putIfAbsent(worker.stage(), worker.build());
            }
        }
        return builds;
    }

    private static int coresOf(List<Roster.Entry> workers) {
        Map<UUID, Integer> byProcess = new HashMap<>();
        workers.forEach(worker -> byProcess.put(worker.process(), worker.threads()));
        return Math.max(
                1, byProcess.values().stream().mapToInt(Integer::intValue).sum());
    }

    /** Returns whether the cache ended any module. */
    private boolean fill(Batch batch, boolean large, CachePlanner planner, int cores) {
        long parcels = (long) PARCELS_PER_CORE * cores - ceilParcels(outbox.roomOnBus(batch, large));
        if (parcels <= 0) {
            return false;
        }
        long limit = large ? parcels : parcels * Parcel.maxTasks(batch.options());
        List<Waiting> candidates = outbox.next(batch, large, limit);
        List<Waiting> chosen = upTo(candidates, parcels * Parcel.MAX_WEIGHT);

        List<Plan> toRun = new ArrayList<>();
        List<Progress> ended = new ArrayList<>();
        for (Plan plan : planner.plan(chosen)) {
            if (plan.stage() == null) {
                ended.add(plan.progress());
            } else {
                toRun.add(plan);
            }
        }
        if (!ended.isEmpty()) {
            outbox.claim(ended.stream().mapToLong(Progress::module).toArray());
            ledger.end(batch.id(), ended);
        }
        if (!toRun.isEmpty()) {
            boolean isLast = chosen.size() == candidates.size() && candidates.size() < limit;
            send(batch, large, toRun, isLast ? cores : 1);
        }
        return !ended.isEmpty();
    }

    private static long ceilParcels(long room) {
        return (room + Parcel.MAX_WEIGHT - 1) / Parcel.MAX_WEIGHT;
    }

    private static List<Waiting> upTo(List<Waiting> modules, long room) {
        int count = 0;
        for (long left = room; count < modules.size() && modules.get(count).room() <= left; count++) {
            left -= modules.get(count).room();
        }
        return modules.subList(0, count);
    }

    /** A batch's last modules are spread over that many parcels at least, so that no core is left without one. */
    private void send(Batch batch, boolean large, List<Plan> plans, int parcels) {
        ledger.link(
                plans.stream().map(Plan::progress).filter(Progress::hasResults).toList());
        outbox.markSent(
                plans.stream().mapToLong(plan -> plan.waiting().module()).toArray());
        long total = plans.stream().mapToLong(plan -> plan.waiting().room()).sum();
        bus.send(Packer.pack(batch, large, plans, Math.min(Parcel.MAX_WEIGHT, total / parcels)));
    }
}
