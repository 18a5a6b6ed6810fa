package dev.irmill.opt.check;

/**
 * What the checker found for one function.
 *
 * @param changed whether the function's own instructions differ
 * @param runs the inputs on which the original came to a well-defined end, so that the two could be compared
 * @param detail the input and the difference; or else, if there was no run, the last reason why not
 */
public record Verdict(String function, Status status, boolean changed, int runs, String detail) {
    public enum Status {
        AGREES,
        DISAGREES,
        NOT_RUN
    }
}
