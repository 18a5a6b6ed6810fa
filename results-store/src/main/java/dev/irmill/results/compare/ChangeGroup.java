package dev.irmill.results.compare;

import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The functions that differ for one reason: the same pass, and within it the same rule.
 *
 * @param example the smallest of them
 */
public record ChangeGroup(
        String firstDifferingPass,
        @Nullable String rule,
        int count,
        long instructionsDelta,
        long codeSizeDelta,
        FunctionChange example) {

    static final Comparator<ChangeGroup> LARGEST_FIRST = Comparator.comparingInt(ChangeGroup::count)
            .reversed()
            .thenComparing(ChangeGroup::firstDifferingPass)
            .thenComparing(group -> Objects.requireNonNullElse(group.rule(), ""));

    record Reason(String pass, @Nullable String rule) {}

    static ChangeGroup of(FunctionChange change) {
        return new ChangeGroup(
                change.firstDifferingPass(),
                change.rule(),
                1,
                change.instructionsDelta(),
                change.codeSizeDelta(),
                change);
    }

    Reason reason() {
        return new Reason(firstDifferingPass, rule);
    }

    ChangeGroup plus(ChangeGroup other) {
        return new ChangeGroup(
                firstDifferingPass,
                rule,
                count + other.count,
                instructionsDelta + other.instructionsDelta,
                codeSizeDelta + other.codeSizeDelta,
                other.example.sizeAsExample() < example.sizeAsExample() ? other.example : example);
    }
}
