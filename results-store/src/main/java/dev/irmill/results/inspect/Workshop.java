package dev.irmill.results.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.io.Limits;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.job.JobClient;
import dev.irmill.pipeline.job.JobRequest;
import dev.irmill.pipeline.job.JobTable;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.service.WorkersNeeded;
import dev.irmill.results.Problems;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/**
 * Gets the texts that history shows: stored ones from their blobs, and all others from workers. Either is of a bounded
 * size, so that looking at history cannot starve the recording of it.
 */
@Component
class Workshop {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

    /** A text is copied a few times as it is cut up, and the last few are remembered. */
    private static final long MAX_TEXT_BYTES =
            Math.min(Limits.DEFAULT.moduleBytes(), Runtime.getRuntime().maxMemory() / 48);

    /** Each holds one of the server's threads. */
    private static final int MAX_WAITING = 32;

    private final BlobStore blobs;
    private final JobClient jobs;
    private final ApplicationEventPublisher events;
    private final Semaphore places = new Semaphore(MAX_WAITING);

    Workshop(BlobStore blobs, JdbcTemplate jdbc, Bus bus, Roster roster, ApplicationEventPublisher events) {
        this.blobs = blobs;
        this.events = events;
        // A text grows by a third in JSON, and assembly can be longer than its IR.
        this.jobs = new JobClient(new JobTable(jdbc), bus, roster, 2 * MAX_TEXT_BYTES);
    }

    /** A blob's bytes; a {@link CompileException} if it is too large to open here. */
    byte[] bytes(Hash hash) {
        Blob blob = blobs.get(List.of(hash)).get(hash);
        if (blob == null) {
            throw Problems.notFound("blob " + hash);
        }
        if (blob.size() > MAX_TEXT_BYTES) {
            throw CompileException.limit("it has " + blob.size() + " bytes, and the store's heap allows it to open "
                    + MAX_TEXT_BYTES + ": download it instead");
        }
        return blob.bytes();
    }

    /**
     * Has a worker do a job, for as long as this thread's client waits.
     *
     * @throws CompileException if the job fails
     * @throws JobClient.UnavailableException if it cannot be done now
     */
    <Q, A> A ask(JobRequest<Q, A> request) {
        return ask(request, TIME_LIMIT);
    }

    <Q, A> A ask(JobRequest<Q, A> request, Duration timeLimit) {
        if (!places.tryAcquire()) {
            throw new JobClient.UnavailableException(MAX_WAITING + " other requests are waiting for workers");
        }
        try {
            events.publishEvent(new WorkersNeeded());
            return jobs.ask(request, timeLimit, ClientWatch.ofThisRequest());
        } catch (CancellationException e) {
            throw new ResponseStatusException(HttpStatus.REQUEST_TIMEOUT, e.getMessage());
        } finally {
            places.release();
        }
    }
}
