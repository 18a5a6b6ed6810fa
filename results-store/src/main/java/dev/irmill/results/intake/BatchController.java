package dev.irmill.results.intake;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.batch.Endings;
import dev.irmill.results.batch.Submission;
import dev.irmill.results.flow.Outbox;
import dev.irmill.results.openapi.TakesBatchOptions;
import dev.irmill.results.query.Filter;
import dev.irmill.results.retention.Janitor;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The routes that make a batch and change it. */
@RestController
@RequestMapping(BatchController.PATH)
class BatchController {
    static final String PATH = "/api/v1/batches";

    private static final int MAX_WAIT_SECONDS = 60;

    private final Intake intake;
    private final RequestedOptions requestedOptions;
    private final Batches batches;
    private final Outbox outbox;
    private final Endings endings;
    private final Janitor janitor;
    private final TransactionTemplate transaction;

    BatchController(
            Intake intake,
            RequestedOptions requestedOptions,
            Batches batches,
            Outbox outbox,
            Endings endings,
            Janitor janitor,
            TransactionTemplate transaction) {
        this.intake = intake;
        this.requestedOptions = requestedOptions;
        this.batches = batches;
        this.outbox = outbox;
        this.endings = endings;
        this.janitor = janitor;
        this.transaction = transaction;
    }

    /**
     * Submits a module, or a .tar, .tar.gz, .tar.zst or .zip of them.
     *
     * @param name of a single module; default: module.ll
     * @param idempotencyKey a repeated key gives the same batch, or 422 if the label, options or modules differ
     */
    @PostMapping
    @TakesBatchOptions
    @RequestBody(required = true, content = @Content(mediaType = "application/octet-stream"))
    @ResponseStatus(HttpStatus.ACCEPTED)
    ResponseEntity<Batch> submitBatch(
            @RequestParam(defaultValue = "") String label,
            @RequestParam(required = false) @Nullable String name,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
            HttpServletRequest request)
            throws IOException {
        Submission submission;
        try {

            submission = new Submission(
                    label, requestedOptions.read(request.getParameterMap()), Filter.given(idempotencyKey));
        } catch (IllegalArgumentException e) {
            throw Problems.badRequest(e.getMessage());
        }
        return accepted(intake.submit(
                submission, Filter.given(name), request.getInputStream(), request.getContentLengthLong()));
    }

    /**
     * One batch.
     *
     * @param wait seconds, at most 60, to wait for it to end
     */
    @GetMapping("/{id}")
    Batch getBatch(@PathVariable long id, @RequestParam(defaultValue = "0") double wait) throws InterruptedException {
        Batch batch = endings.await(id, Duration.ofMillis((long) (1000 * Math.min(wait, MAX_WAIT_SECONDS))));
        return batch.state().equals(Batch.RUNNING) ? batch : batches.inFull(batch);
    }

    /** Stops a batch. */
    @PostMapping("/{id}/cancel")
    Batch cancelBatch(@PathVariable long id) {
        transaction.executeWithoutResult(status -> {
            if (batches.lock(id)
                    .filter(batch -> batch.state().equals(Batch.RUNNING))
                    .isPresent()) {
                outbox.drop(id);
                batches.cancel(id);
            }
        });
        endings.announce();
        return batches.get(id);
    }

    /** Makes a new batch of the failed modules. */
    @PostMapping("/{id}/retry")
    @ResponseStatus(HttpStatus.ACCEPTED)
    ResponseEntity<Batch> retryBatch(@PathVariable long id) {
        try {
            requestedOptions.check(batches.get(id).options());
        } catch (IllegalArgumentException e) {
            throw Problems.badRequest(e.getMessage());
        }
        return accepted(intake.retry(id));
    }

    /** Deletes a batch. What no other batch shares with it is freed in the background. */
    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteBatch(@PathVariable long id) {
        if (!janitor.delete(id)) {
            throw Problems.notFound("batch " + id);
        }
        endings.announce();
    }

    private static ResponseEntity<Batch> accepted(Batch batch) {
        return ResponseEntity.accepted()
                .location(URI.create(PATH + "/" + batch.id()))
                .body(batch);
    }
}
