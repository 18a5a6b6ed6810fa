package dev.irmill.prove.rules;

import dev.irmill.opt.peephole.rules.DeclaredRule;
import java.util.List;

/**
 * How far a rule was proved.
 *
 * @param done the types at which it is proved. A rule on several types counts under the widest.
 * @param detail a counterexample, or else why and where the proof stopped
 */
public record RuleProof(DeclaredRule rule, Status status, List<String> done, String detail) {
    public enum Status {
        PROVED,
        /** Its flags allow any result that is equal among the real numbers, and its result is. */
        PROVED_OVER_REALS,
        REFUTED,
        UNFINISHED
    }

    public boolean isProved() {
        return status == Status.PROVED || status == Status.PROVED_OVER_REALS;
    }

    /** Such as {@code proved} or {@code proved at i1 i8; out of time at i13}. */
    public String outcome() {
        return switch (status) {
            case PROVED -> "proved";
            case PROVED_OVER_REALS -> "proved over the real numbers";
            case REFUTED -> "refuted by " + detail;
            case UNFINISHED -> (done.isEmpty() ? "" : "proved at " + String.join(" ", done) + "; ") + detail;
        };
    }
}
