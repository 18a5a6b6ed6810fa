package dev.irmill.pipeline.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A module that was shrunk for as long as it showed the same thing.
 *
 * @param module the id of the module that it was made of
 * @param test failure, check-pass or difference
 * @param base the other batch of a difference
 * @param function the function of a difference
 * @param finding what the module and its reduction both show
 * @param input what was shrunk: the source, or for a back end's finding the optimized IR, ll
 * @param trials how many candidates were tested
 * @param complete false if the time ran out first
 */
public record Reduction(
        long id,
        long module,
        Instant createdAt,
        String test,
        @Nullable Long base,
        @Nullable String function,
        String finding,
        String input,
        long inputBytes,
        int trials,
        boolean complete,
        String text) {
    public static final String FAILURE = "failure";
    public static final String CHECK_PASS = "check-pass";
    public static final String DIFFERENCE = "difference";
    public static final List<String> TESTS = List.of(FAILURE, CHECK_PASS, DIFFERENCE);
}
