package dev.irmill.results.batch;

import dev.irmill.pipeline.CompileOptions;
import org.jspecify.annotations.Nullable;

/** What a client asks of a new batch, its modules aside. A bad value raises an {@link IllegalArgumentException}. */
public record Submission(
        String label, CompileOptions options, @Nullable String idempotencyKey) {
    private static final int MAX_LENGTH = 200;

    public Submission {
        requireShortText("a label", label);
        if (idempotencyKey != null) {
            requireShortText("an Idempotency-Key", idempotencyKey);
        }
    }

    private static void requireShortText(String what, String text) {
        if (text.length() > MAX_LENGTH || text.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    what + " has at most " + MAX_LENGTH + " characters, and no control characters");
        }
    }
}
