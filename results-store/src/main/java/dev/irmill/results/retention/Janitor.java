package dev.irmill.results.retention;

import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.RoutineBean;
import dev.irmill.results.StoreProperties;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * Deletes in the background. All that is left to do stands in the database, and each step is short and safe to repeat,
 * so any replica can take the next one, and a kill loses nothing.
 */
@Component
public class Janitor extends RoutineBean {
    private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);

    /** How often it looks for blobs whose holder has ended. */
    private static final Duration GLANCE = Duration.ofSeconds(2);

    private static final Duration ROUND = Duration.ofMinutes(1);

    /** A process that was started only to delete a batch goes on for so long, if it must. */
    private static final Duration LAST_CHANCE = Duration.ofSeconds(5);

    private final DeletedBatches deleted;
    private final Leftovers leftovers;
    private final BlobStore blobs;
    private final @Nullable Duration retention;
    private final Semaphore woken = new Semaphore(0);
    private long nextRound = System.nanoTime();
    private volatile boolean deleting;

    Janitor(DeletedBatches deleted, Leftovers leftovers, BlobStore blobs, StoreProperties properties) {
        super("janitor");
        this.deleted = deleted;
        this.leftovers = leftovers;
        this.blobs = blobs;
        this.retention = properties.retention();
    }

    /** Makes a batch disappear, whether it runs or not, and returns whether there was one. */
    public boolean delete(long batch) {
        boolean existed = deleted.add(batch);
        deleting = true;
        woken.release();
        return existed;
    }

    /** Makes some of the batches disappear that ended longer ago than that, and returns whether there were any. */
    public boolean expire(Duration age) {
        int expired = deleted.addOlderThan(age);
        if (expired > 0) {
            LOG.info("Deleted {} batches that ended more than {} ago", expired, age);
        }
        return expired > 0;
    }

    @Override
    protected void step() throws InterruptedException {
        if (System.nanoTime() - nextRound >= 0 && !Outages.get("look for what is old", this::makeRound)) {
            nextRound = System.nanoTime() + ROUND.toNanos();
        }
        if (!Outages.get("delete", this::removeSome)) {
            deleting = woken.tryAcquire(GLANCE.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** Looks for what nothing tells it of, and returns whether there may be more to find. */
    public boolean makeRound() {
        leftovers.forgetTheDead();
        boolean expired = retention != null && expire(retention);
        return leftovers.findLateClaims() || expired;
    }

    /** Takes one step, and returns whether there was any to take. Packs come last, lest they be copied in vain. */
    public boolean removeSome() {
        boolean released = leftovers.releaseSome();
        return deleted.removeSome() || released || blobs.reclaimSome();
    }

    @Override
    public void stop() {
        super.stop();
        long deadline = System.nanoTime() + LAST_CHANCE.toNanos();
        try {
            while (deleting && System.nanoTime() - deadline < 0) {
                deleting = removeSome();
            }
        } catch (DataAccessException | TransactionException e) {
            LOG.info("Leaving the rest to delete for the next start: {}", e.getMessage());
        }
    }
}
