package dev.irmill.results.intake;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.input.ModuleScanner;
import dev.irmill.pipeline.service.LimitProperties;
import dev.irmill.results.batch.Submission;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/**
 * Checks that a request with a known {@code Idempotency-Key} asks for the same batch again. Modules are compared and
 * not bodies, since a client that tries again often packs its archive anew, with other times and in another order.
 */
@Component
class Repetitions {
    private static final int MODULES_AT_ONCE = 1_000;

    private final JdbcTemplate jdbc;
    private final LimitProperties limits;

    Repetitions(JdbcTemplate jdbc, LimitProperties limits) {
        this.jdbc = jdbc;
        this.limits = limits;
    }

    /** Returns the earlier batch, or answers 422. */
    Batch confirm(
            Batch earlier, Submission submission, @Nullable String name, SeekableByteChannel body, Turns.Turn turn)
            throws IOException {
        if (!earlier.label().equals(submission.label())) {
            throw differs(earlier, "another label");
        }
        if (!earlier.options().equals(submission.options())) {
            throw differs(earlier, "other options");
        }
        Comparison modules = new Comparison(earlier);
        ModuleScanner scanner = new ModuleScanner(limits.uploads());
        scanner.scan(body, name, turn.pacing(modules::add));
        modules.compare();
        if (modules.count != earlier.counts().total() || scanner.skipped() != earlier.skipped()) {
            throw differs(earlier, "other files");
        }
        return earlier;
    }

    private static ResponseStatusException differs(Batch earlier, String how) {
        return new ResponseStatusException(
                HttpStatus.UNPROCESSABLE_CONTENT,
                "this Idempotency-Key made batch " + earlier.id() + ", with " + how + ": use a new key");
    }

    /** Names are unique within a batch, so the two are equal if they are as many and each new one is found. */
    private final class Comparison {
        private final Batch earlier;
        private final Map<String, Hash> unchecked = new HashMap<>();
        private int count;

        Comparison(Batch earlier) {
            this.earlier = earlier;
        }

        void add(String name, InputStream content) throws IOException {
            MessageDigest digest = Hash.newDigest();
            content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            unchecked.put(name, Hash.fromBytes(digest.digest()));
            count++;
            if (unchecked.size() == MODULES_AT_ONCE) {
                compare();
            }
        }

        /** A module that was over the size limit has no source, and only its name can be compared. */
        void compare() {
            Object names = unchecked.keySet().toArray(String[]::new);
            jdbc.query(
                    "SELECT name, source FROM module WHERE batch_id = ? AND name = ANY (?)",
                    (ResultSet row) -> {
                        Hash stored = Hash.fromColumn(row.getBytes("source"));
                        unchecked.computeIfPresent(
                                row.getString("name"),
                                (name, hash) ->
                                        Objects.requireNonNullElse(stored, hash).equals(hash) ? null : hash);
                    },
                    earlier.id(),
                    names);
            if (!unchecked.isEmpty()) {
                throw differs(earlier, "other files");
            }
        }
    }
}
