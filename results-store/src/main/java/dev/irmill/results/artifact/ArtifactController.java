package dev.irmill.results.artifact;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.results.Problems;
import dev.irmill.results.StreamedAnswer;
import dev.irmill.results.batch.Batches;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The routes that download artifacts. */
@RestController
@RequestMapping("/api/v1")
class ArtifactController {
    private static final String TAR = "application/x-tar";

    private final Batches batches;
    private final Artifacts artifacts;
    private final BatchArchive archive;
    private final DownloadMemory memory;

    ArtifactController(Batches batches, Artifacts artifacts, BatchArchive archive, DownloadMemory memory) {
        this.batches = batches;
        this.artifacts = artifacts;
        this.archive = archive;
        this.memory = memory;
    }

    /**
     * One artifact.
     *
     * @param kind source, ll, obj, asm or log; obj and asm exist only if the batch emitted them
     */
    @GetMapping("/modules/{id}/artifacts/{kind}")
    @ApiResponse(responseCode = "200", description = "The bytes", content = @Content(mediaType = "*/*"))
    void downloadArtifact(@PathVariable long id, @PathVariable String kind, HttpServletResponse response)
            throws IOException {
        ArtifactKind wanted = parse(() -> ArtifactKind.ofLabel(kind));
        Artifacts.Listing listing = artifacts.of(id);
        String path = wanted == ArtifactKind.SOURCE ? listing.name() : listing.path(wanted);
        String fileName = path.substring(path.lastIndexOf('/') + 1);
        try (DownloadMemory.Share unused = memory.take(listing.sourceSize(), 1)) {
            List<Blob> parts = artifacts.fetch(listing, wanted);
            response.setContentLengthLong(parts.stream().mapToLong(Blob::size).sum());
            StreamedAnswer.send(response, contentType(wanted), attachment(fileName), out -> {
                for (Blob part : parts) {
                    part.writeTo(out);
                }
            });
        }
    }

    /**
     * The artifacts of the modules that succeeded, and the sources of all, as one tar stream. The answer is 409 while
     * the batch runs, unless source is the only kind.
     *
     * @param emit kinds with commas between them; default: those that the batch emitted
     * @param stamps gives each entry a pax comment: the SHA-256 of its module's source, and of the optimized IR
     */
    @GetMapping("/batches/{id}/artifacts")
    @ApiResponse(responseCode = "200", description = "The archive", content = @Content(mediaType = TAR))
    void downloadBatch(
            @PathVariable long id,
            @RequestParam(defaultValue = "") String emit,
            @RequestParam(defaultValue = "false") boolean stamps,
            HttpServletResponse response)
            throws IOException {
        Batch batch = batches.get(id);
        Set<ArtifactKind> kinds = parse(() -> emit.isEmpty() ? batch.options().emit() : ArtifactKind.parseList(emit));
        if (batch.state().equals(Batch.RUNNING) && !kinds.equals(Set.of(ArtifactKind.SOURCE))) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "batch " + id + " is still running: wait for its end, or cancel it");
        }
        StreamedAnswer.send(
                response, TAR, attachment("batch-" + id + ".tar"), out -> archive.write(batch, kinds, stamps, out));
    }

    private static <T> T parse(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw Problems.badRequest(e.getMessage());
        }
    }

    private static String contentType(ArtifactKind kind) {
        return switch (kind) {
            case SOURCE, OBJ -> MediaType.APPLICATION_OCTET_STREAM_VALUE;
            case LL, ASM -> "text/plain;charset=UTF-8";
            case LOG -> MediaType.APPLICATION_NDJSON_VALUE;
        };
    }

    private static String attachment(String fileName) {
        return ContentDisposition.attachment()
                .filename(fileName, StandardCharsets.UTF_8)
                .build()
                .toString();
    }
}
