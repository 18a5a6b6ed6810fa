package dev.irmill.results.compare;

import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.FunctionChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sorts changes by their reason. */
final class ChangeGroups {
    private static final Comparator<ChangeGroup> LARGEST_FIRST = Comparator.comparingInt(ChangeGroup::count)
            .reversed()
            .thenComparing(ChangeGroup::firstDifferingPass)
            .thenComparing(group -> Objects.requireNonNullElse(group.rule(), ""));

    private record Reason(String pass, @Nullable String rule) {}

    /** @param exampleSize how much there is to read in the example's diff */
    private record Sums(int count, long instructionsDelta, long codeSizeDelta, Change example, long exampleSize) {
        Sums plus(Sums later) {
            Sums smaller = later.exampleSize < exampleSize ? later : this;
            return new Sums(
                    count + later.count,
                    instructionsDelta + later.instructionsDelta,
                    codeSizeDelta + later.codeSizeDelta,
                    smaller.example,
                    smaller.exampleSize);
        }
    }

    private final Map<Reason, Sums> groups = new HashMap<>();

    void add(Change change, long sizeAsExample) {
        Reason reason = new Reason(change.verdict().pass(), change.verdict().rule());
        groups.merge(
                reason,
                new Sums(1, change.instructionsDelta(), change.codeSizeDelta(), change, sizeAsExample),
                Sums::plus);
    }

    void addAll(ChangeGroups later) {
        later.groups.forEach((reason, sums) -> groups.merge(reason, sums, Sums::plus));
    }

    List<ChangeGroup> largestFirst(ChangeDetails details) {
        List<Sums> all = List.copyOf(groups.values());
        List<FunctionChange> examples =
                details.of(all.stream().map(Sums::example).toList());
        List<ChangeGroup> shown = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            Sums sums = all.get(i);
            FunctionChange example = examples.get(i);
            shown.add(new ChangeGroup(
                    example.firstDifferingPass(),
                    example.rule(),
                    sums.count,
                    sums.instructionsDelta,
                    sums.codeSizeDelta,
                    example));
        }
        shown.sort(LARGEST_FIRST);
        return shown;
    }
}
