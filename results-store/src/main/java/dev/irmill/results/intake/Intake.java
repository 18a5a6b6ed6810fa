package dev.irmill.results.intake;

import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.BlobWriter;
import dev.irmill.pipeline.blob.Claims;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.blob.Holder;
import dev.irmill.pipeline.input.ModuleScanner;
import dev.irmill.pipeline.service.LimitProperties;
import dev.irmill.pipeline.service.WorkersNeeded;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.batch.Submission;
import dev.irmill.results.flow.Dispatcher;
import dev.irmill.results.flow.Outbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.server.ResponseStatusException;

/** Makes batches. One transaction writes a batch, its modules and its outbox rows, so it exists whole or not at all. */
@Component
class Intake {
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final BlobStore blobs;
    private final Claims claims;
    private final Batches batches;
    private final Outbox outbox;
    private final Dispatcher dispatcher;
    private final LimitProperties limits;
    private final Spool spool;
    private final Repetitions repetitions;
    private final ApplicationEventPublisher events;
    private final Turns turns = new Turns();

    Intake(
            JdbcTemplate jdbc,
            TransactionTemplate transaction,
            BlobStore blobs,
            Claims claims,
            Batches batches,
            Outbox outbox,
            Dispatcher dispatcher,
            LimitProperties limits,
            Spool spool,
            Repetitions repetitions,
            ApplicationEventPublisher events) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.blobs = blobs;
        this.claims = claims;
        this.batches = batches;
        this.outbox = outbox;
        this.dispatcher = dispatcher;
        this.limits = limits;
        this.spool = spool;
        this.repetitions = repetitions;
        this.events = events;
    }

    /**
     * Reads a module or an archive, and makes a batch of it.
     *
     * @param length what the client announced; negative if it did not
     */
    Batch submit(Submission submission, @Nullable String name, InputStream body, long length) throws IOException {
        try (SeekableByteChannel file = spool.receive(body, length);
                Turns.Turn turn = turns.take()) {
            if (earlier(submission).isEmpty()) {
                Optional<Batch> made = make(submission, name, file, turn);
                if (made.isPresent()) {
                    dispatch(made.get().id());
                    return made.get();
                }
            }
            Batch earlier = earlier(submission)
                    .orElseThrow(() ->
                            new ResponseStatusException(HttpStatus.CONFLICT, "this key's batch was deleted just now"));
            return repetitions.confirm(earlier, submission, name, file, turn);
        }
    }

    private void dispatch(long batch) {
        events.publishEvent(new WorkersNeeded());
        dispatcher.wake(batch);
    }

    /** Returns nothing if another request with the same key was first. */
    private Optional<Batch> make(
            Submission submission, @Nullable String name, SeekableByteChannel file, Turns.Turn turn)
            throws IOException {
        Upload upload = new Upload(jdbc, blobs, limits.modules().moduleBytes());
        try {
            ModuleScanner scanner = ModuleScanner.forgettingNames(limits.uploads());
            scanner.scan(file, name, turn.pacing(upload::add));
            if (upload.moduleCount() == 0) {
                throw Problems.badRequest("the archive holds no .ll or .bc file");
            }
            upload.flush();
            upload.refuseSharedOutputs();
            return transaction.execute(status -> accept(submission, upload, scanner));
        } catch (IOException | RuntimeException e) {
            upload.end();
            throw e;
        }
    }

    private Optional<Batch> earlier(Submission submission) {
        return Optional.ofNullable(submission.idempotencyKey()).flatMap(batches::withKey);
    }

    private Optional<Batch> accept(Submission submission, Upload upload, ModuleScanner scanner) {
        if (!upload.end()) {
            throw new ResponseStatusException(HttpStatus.REQUEST_TIMEOUT, "the upload stood still for too long");
        }
        Long id = batches.add(submission, upload.moduleCount(), scanner.skipped(), null)
                .orElse(null);
        if (id == null) {
            return Optional.empty();
        }
        upload.become(id, claims);
        if (scanner.skipped() > 0) {
            batches.nameSkipped(id, scanner.firstSkipped());
        }
        String tooLarge = "the module is past the module size limit of %d bytes, or of %d once it is compressed"
                .formatted(limits.modules().moduleBytes(), BlobWriter.MAX_COMPRESSED_BYTES);
        return Optional.of(enqueue(id, tooLarge));
    }

    /** Makes a batch of another's failed modules. */
    Batch retry(long id) {
        Batch batch = transaction.execute(status -> {
            Batch old = batches.lock(id).orElseThrow(() -> Problems.notFound("batch " + id));
            if (old.counts().failed() == 0) {
                throw new ResponseStatusException(HttpStatus.CONFLICT, "batch " + id + " has no failed module");
            }
            Submission again = new Submission(old.label(), old.options(), null);
            long retry = batches.add(again, old.counts().failed(), 0, id).orElseThrow();
            jdbc.update("""
                    INSERT INTO module (batch_id, name, source, source_size, weight)
                    SELECT ?, name, source, source_size, weight FROM module
                    WHERE batch_id = ? AND state = 'failed' ORDER BY id""", retry, id);
            claimSources(retry);
            return enqueue(
                    retry,
                    "the module was past the size limit when it was submitted, so it was not kept: submit it again");
        });
        dispatch(batch.id());
        return batch;
    }

    /** In the order of their hashes, since that is the order in which blobs are locked. */
    private void claimSources(long batch) {
        Holder holder = new Holder.Batch(batch);
        List<Hash> some = new ArrayList<>();
        jdbc.query(
                "SELECT DISTINCT source FROM module WHERE batch_id = ? AND source IS NOT NULL ORDER BY source",
                query -> {
                    query.setLong(1, batch);
                    query.setFetchSize(Claims.MAX_BLOBS);
                },
                row -> {
                    some.add(Hash.fromBytes(row.getBytes(1)));
                    if (some.size() == Claims.MAX_BLOBS) {
                        claims.share(holder, some);
                        some.clear();
                    }
                });
        claims.share(holder, some);
    }

    /** @param tooLarge why a module that has no source fails */
    private Batch enqueue(long id, String tooLarge) {
        int refused = jdbc.update("""
                UPDATE module SET state = 'failed', finished_at = now(), error_kind = ?, error_message = ?
                WHERE batch_id = ? AND source IS NULL""", FailureKind.LIMIT.label(), tooLarge, id);
        if (refused > 0) {
            batches.count(id, 0, refused, 0);
        }
        outbox.add(id);
        return batches.get(id);
    }
}
