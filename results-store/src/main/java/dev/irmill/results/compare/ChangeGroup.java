package dev.irmill.results.compare;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    private record Reason(String pass, @Nullable String rule) {}

    /** The groups, the largest first. */
    static List<ChangeGroup> of(List<FunctionChange> changes) {
        Map<Reason, ChangeGroup> groups = new LinkedHashMap<>();
        for (FunctionChange change : changes) {
            String pass = change.firstDifferingPass();
            ChangeGroup alone =
                    new ChangeGroup(pass, change.rule(), 1, change.instructionsDelta(), change.codeSizeDelta(), change);
            groups.merge(new Reason(pass, change.rule()), alone, ChangeGroup::plus);
        }
        return groups.values().stream()
                .sorted(Comparator.comparingInt(ChangeGroup::count).reversed())
                .toList();
    }

    private ChangeGroup plus(ChangeGroup other) {
        return new ChangeGroup(
                firstDifferingPass,
                rule,
                count + other.count,
                instructionsDelta + other.instructionsDelta,
                codeSizeDelta + other.codeSizeDelta,
                other.example.sizeAsExample() < example.sizeAsExample() ? other.example : example);
    }
}
