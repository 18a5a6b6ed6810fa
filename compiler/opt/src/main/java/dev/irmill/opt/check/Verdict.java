package dev.irmill.opt.check;

import java.util.List;

/**
 * What the checker found for one function.
 *
 * @param changed whether the function's own instructions differ
 * @param runs the inputs on which the original came to a well-defined end, so that the two could be compared
 * @param detail the input and the difference; or else, if there was no run, the last reason why not; or why it is
 *     undecided
 * @param pass for a disagreement, the first pass after which it shows
 * @param rules those that fired on the function in that pass
 */
public record Verdict(
        String function, Status status, boolean changed, int runs, String detail, String pass, List<String> rules) {
    public Verdict(String function, Status status, boolean changed, int runs, String detail) {
        this(function, status, changed, runs, detail, "", List.of());
    }

    public enum Status {
        AGREES,
        DISAGREES,
        NOT_RUN,
        /** No input makes them disagree. */
        PROVED,
        /** A prover was asked, and neither it nor the seeded inputs settled the matter. */
        UNDECIDED
    }
}
