package dev.irmill.results.intake;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.batch.Endings;
import dev.irmill.results.batch.Submission;
import dev.irmill.results.flow.Outbox;
import dev.irmill.results.retention.Janitor;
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

    @PostMapping
    ResponseEntity<Batch> submit(
            @RequestParam(defaultValue = "") String label,
            @RequestParam(defaultValue = "2") String opt,
            @RequestParam(required = false) @Nullable String passes,
            @RequestParam(required = false) @Nullable String target,
            @RequestParam(defaultValue = "") String mcpu,
            @RequestParam(defaultValue = "obj") String emit,
            @RequestParam(defaultValue = "true") boolean cache,
            @RequestParam(defaultValue = "") String toolchain,
            @RequestParam(required = false) @Nullable String name,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
            HttpServletRequest request)
            throws IOException {
        Submission submission;
        try {
            Batch.Options options = new Batch.Options(
                    RequestedOptions.level(opt), given(passes), given(target), mcpu, emit, cache, toolchain);
            submission = new Submission(label, requestedOptions.check(options), given(idempotencyKey));
        } catch (IllegalArgumentException e) {
            throw Problems.badRequest(e.getMessage());
        }
        return accepted(
                intake.submit(submission, given(name), request.getInputStream(), request.getContentLengthLong()));
    }

    /** An empty parameter, as a form sends it, is one that was left out. */
    private static @Nullable String given(@Nullable String value) {
        return value == null || value.isEmpty() ? null : value;
    }

    /** With {@code wait}, answers when the batch has ended or that many seconds have passed. */
    @GetMapping("/{id}")
    Batch show(@PathVariable long id, @RequestParam(defaultValue = "0") double wait) throws InterruptedException {
        Batch batch = endings.await(id, Duration.ofMillis((long) (1000 * Math.min(wait, MAX_WAIT_SECONDS))));
        return batch.state().equals(Batch.RUNNING) ? batch : batches.withWarnings(batch);
    }

    @PostMapping("/{id}/cancel")
    Batch cancel(@PathVariable long id) {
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

    @PostMapping("/{id}/retry")
    ResponseEntity<Batch> retry(@PathVariable long id) {
        try {
            requestedOptions.check(batches.get(id).options());
        } catch (IllegalArgumentException e) {
            throw Problems.badRequest(e.getMessage());
        }
        return accepted(intake.retry(id));
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable long id) {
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
