package dev.irmill.pipeline.worker;

import dev.irmill.pipeline.bus.KafkaClients;
import dev.irmill.pipeline.bus.Lane;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.service.BusMember;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.service.Routine;
import dev.irmill.pipeline.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.dao.DataAccessException;

/** The life of a process's stages: it joins their lanes, keeps them on the roster, and drains them at the end. */
public final class Worker implements BusMember, HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** A batch for a toolchain waits for the next signature, in case the toolchain was rebuilt since the last. */
    private static final Duration TOOLCHAIN_SIGNING = Duration.ofSeconds(1);

    private static final Duration SIGNING = Roster.LEASE.dividedBy(3);

    private final UUID process = UUID.randomUUID();
    private final List<Stage> stages;
    private final WorkerProperties properties;
    private final Topics topics;
    private final Roster roster;
    private final List<LanePool> pools = new ArrayList<>();
    private final Routine presence = new Routine("worker", this::attend);
    private volatile boolean signed;
    private boolean joined;

    Worker(
            List<Stage> stages,
            WorkerProperties properties,
            ParcelRunner parcels,
            KafkaClients clients,
            Topics topics,
            Roster roster) {
        this.stages = stages;
        this.properties = properties;
        this.topics = topics;
        this.roster = roster;
        // One more than the cores, so that a parcel is being fetched or stored while the others are compiled.
        int consumers = properties.threads() + 1;
        for (Stage stage : stages) {
            for (Lane lane : Lane.both(stage.kind(), stage.toolchain())) {
                pools.add(new LanePool(stage, lane, consumers, clientIdPrefix(), clients, parcels));
            }
        }
    }

    public List<Lane> lanes() {
        return pools.stream().map(LanePool::lane).toList();
    }

    private String clientIdPrefix() {
        return process + "-";
    }

    /** Returns at once: a worker may start before the broker, the database or its schema. */
    @Override
    public void start() {
        presence.start();
    }

    private void attend() throws InterruptedException {
        if (!joined) {
            stages.forEach(stage -> Outages.run("create topics", () -> topics.create(stage.toolchain())));
            pools.forEach(LanePool::grow);
            joined = true;
        }
        Outages.run("sign the roster", () -> roster.sign(process, stages, properties.threads()));
        signed = true;
        boolean hasToolchain =
                stages.stream().anyMatch(stage -> !stage.toolchain().isEmpty());
        Thread.sleep((hasToolchain ? TOOLCHAIN_SIGNING : SIGNING).toMillis());
    }

    @Override
    public void stop() {
        presence.stop();
        pools.forEach(LanePool::drain);
        try {
            long drained = System.nanoTime() + properties.drain().toNanos();
            for (LanePool pool : pools) {
                pool.awaitDrained(drained);
            }
            pools.forEach(LanePool::abort);
            long left = System.nanoTime() + properties.leave().toNanos();
            for (LanePool pool : pools) {
                pool.awaitLeft(left);
            }
            roster.leave(process);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (DataAccessException e) {
            LOG.info("Leaving the roster to expire: {}", e.getMessage());
        }
    }

    @Override
    public boolean isRunning() {
        return presence.isRunning();
    }

    /** Up only if the broker itself says that it would hand this process work in every lane. */
    @Override
    public Health health() {
        try {
            boolean ready = isRunning() && signed && topics.areAssigned(lanes(), clientIdPrefix());
            return (ready ? Health.up() : Health.down()).build();
        } catch (KafkaException e) {
            return Health.down(e).build();
        }
    }
}
