package dev.irmill.pipeline.blame;

import dev.irmill.ir.log.PassEntry;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Why a function differs.
 *
 * @param pass a pass's name, {@link #INPUT} or {@link #AMBIGUOUS}
 * @param rule the rule of that pass whose count differs most
 * @param via the inlined callee in which the change began
 * @param surfacedIn the pass after which the function's own fingerprints part, if the cause lies outside it
 * @param candidates the possible causes of an ambiguous difference
 */
public record Verdict(
        String pass,
        @Nullable String rule,
        @Nullable String via,
        @Nullable String surfacedIn,
        List<String> candidates) {
    public static final String INPUT = PassEntry.INPUT;
    public static final String AMBIGUOUS = "ambiguous";

    /** The candidate that stands for another build of the compiler, or for options that its passes go by. */
    public static final String COMPILER = "compiler";

    public static Verdict at(Parting parting) {
        return new Verdict(parting.pass(), parting.rule(), null, null, List.of());
    }

    /** A cause outside the function: the one given, or any of several. */
    public static Verdict among(SortedSet<String> causes, @Nullable String surfacedIn) {
        return causes.size() == 1
                ? new Verdict(causes.first(), null, null, surfacedIn, List.of())
                : new Verdict(AMBIGUOUS, null, null, surfacedIn, List.copyOf(causes));
    }

    /** This verdict on a callee, as the verdict on a caller into which a pass copied it. */
    Verdict inlinedFrom(String callee, String inliner) {
        return new Verdict(pass, rule, Objects.requireNonNullElse(via, callee), inliner, candidates);
    }

    public List<String> causes() {
        return pass.equals(AMBIGUOUS) ? candidates : List.of(pass);
    }
}
