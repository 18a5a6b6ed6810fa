package dev.irmill.results.compare;

import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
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

    private final Map<Reason, ChangeGroup> groups = new HashMap<>();

    void add(FunctionChange change) {
        add(new ChangeGroup(
                change.firstDifferingPass(),
                change.rule(),
                1,
                change.instructionsDelta(),
                change.codeSizeDelta(),
                change));
    }

    private void add(ChangeGroup group) {
        groups.merge(new Reason(group.firstDifferingPass(), group.rule()), group, ChangeGroups::join);
    }

    void addAll(ChangeGroups later) {
        later.groups.values().forEach(this::add);
    }

    List<ChangeGroup> largestFirst() {
        return groups.values().stream().sorted(LARGEST_FIRST).toList();
    }

    private static ChangeGroup join(ChangeGroup one, ChangeGroup other) {
        return new ChangeGroup(
                one.firstDifferingPass(),
                one.rule(),
                one.count() + other.count(),
                one.instructionsDelta() + other.instructionsDelta(),
                one.codeSizeDelta() + other.codeSizeDelta(),
                sizeAsExample(other.example()) < sizeAsExample(one.example()) ? other.example() : one.example());
    }

    /** How much there is to read in its diff. A function that exists on one side only makes a poor example. */
    private static long sizeAsExample(FunctionChange change) {
        Figures base = change.base();
        Figures head = change.head();
        return base == null || head == null
                ? Long.MAX_VALUE
                : base.orZero(Figure.INSTRUCTIONS) + head.orZero(Figure.INSTRUCTIONS);
    }
}
