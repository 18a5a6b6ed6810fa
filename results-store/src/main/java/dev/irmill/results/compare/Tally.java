package dev.irmill.results.compare;

import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.GlobalChange;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a comparison keeps of the modules that it has been through, so that it need not keep the modules. */
final class Tally {
    private final Map<Figure, Comparison.Total> totals = new EnumMap<>(Figure.class);
    private final List<Comparison.Failed> newlyFailing = new ArrayList<>();
    private final List<Comparison.Failed> newlyFixed = new ArrayList<>();
    private final List<Comparison.Failed> failingDifferently = new ArrayList<>();
    private final List<Comparison.Lone> added = new ArrayList<>();
    private final List<Comparison.Lone> removed = new ArrayList<>();
    private final List<GlobalChange> globals = new ArrayList<>();
    private final CounterTally counters = new CounterTally();
    private final ChangeGroups groups = new ChangeGroups();
    private final ChangeTable changes = new ChangeTable();
    private int compared;
    private int differing;
    private int unread;
    private int bytesOnly;
    private int withoutOutline;
    private boolean codeOnOneSide;

    /** Takes a module that a batch lacks, or did not compile. */
    void addUncompared(@Nullable ModuleItem base, @Nullable ModuleItem head) {
        if (base == null || head == null) {
            ModuleItem lone = Objects.requireNonNull(base == null ? head : base);
            (base == null ? added : removed).add(new Comparison.Lone(lone.id(), lone.name(), lone.state()));
        }
        Failure before = base == null ? null : base.error();
        if (head != null && head.error() != null) {
            if (base == null || base.state().equals(ModuleItem.SUCCEEDED)) {
                newlyFailing.add(Comparison.Failed.of(head));
            } else if (before != null && !before.isLike(head.error())) {
                failingDifferently.add(Comparison.Failed.of(head));
            }
        } else if (base != null
                && before != null
                && head != null
                && head.state().equals(ModuleItem.SUCCEEDED)) {
            newlyFixed.add(Comparison.Failed.of(base));
        }
    }

    void addGlobal(GlobalChange change) {
        globals.add(change);
    }

    void addWithoutOutline() {
        withoutOutline++;
    }

    void addCompiled(ModulePair pair, Map<Long, Long> readingNanos, boolean isUnread) {
        compared++;
        unread += isUnread ? 1 : 0;
        codeOnOneSide |= pair.hasCodeOnOneSide();
        Figures inBase = pair.base().figures(readingNanos);
        Figures inHead = pair.head().figures(readingNanos);
        for (Figure figure : Figure.COMPARED) {
            Long base = inBase.get(figure);
            Long head = inHead.get(figure);
            if (base != null && head != null) {
                totals.merge(figure, new Comparison.Total(base, head), Comparison.Total::plus);
            }
        }
        if (pair.base().middle().counters() != null
                && pair.head().middle().counters() != null
                && !pair.hasCodeOnOneSide()) {
            counters.add(pair.name(), pair.base().counters(), pair.head().counters());
        }
    }

    /** A module's changes must come one after another, in the order of their names. */
    void addChange(Change change, long sizeAsExample) {
        changes.add(change);
        groups.add(change, sizeAsExample);
    }

    void addDifferingModule() {
        differing++;
    }

    void addBytesOnly(int functions) {
        bytesOnly += functions;
    }

    void addAll(Tally later) {
        later.totals.forEach((figure, total) -> totals.merge(figure, total, Comparison.Total::plus));
        newlyFailing.addAll(later.newlyFailing);
        newlyFixed.addAll(later.newlyFixed);
        failingDifferently.addAll(later.failingDifferently);
        added.addAll(later.added);
        removed.addAll(later.removed);
        globals.addAll(later.globals);
        counters.addAll(later.counters);
        withoutOutline += later.withoutOutline;
        groups.addAll(later.groups);
        changes.addAll(later.changes);
        compared += later.compared;
        differing += later.differing;
        unread += later.unread;
        bytesOnly += later.bytesOnly;
        codeOnOneSide |= later.codeOnOneSide;
    }

    Map<String, Comparison.Total> totals() {
        Map<String, Comparison.Total> named = new LinkedHashMap<>();
        totals.forEach((figure, total) -> named.put(figure.key(), total));
        return named;
    }

    Comparison.Modules modules() {
        return new Comparison.Modules(
                compared,
                differing,
                removed.size(),
                added.size(),
                newlyFailing,
                newlyFixed,
                failingDifferently,
                added,
                removed);
    }

    List<GlobalChange> globals() {
        return globals;
    }

    CounterTally counters() {
        return counters;
    }

    /** For how many modules only the functions could be compared. */
    int withoutOutline() {
        return withoutOutline;
    }

    List<ChangeGroup> groups(ChangeDetails details) {
        return groups.largestFirst(details);
    }

    ChangeTable changes() {
        return changes;
    }

    /** How many modules have a toolchain's output that irmill could not read. */
    int unread() {
        return unread;
    }

    /** How many functions have equal bytes, and relocations that could not be compared. */
    int bytesOnly() {
        return bytesOnly;
    }

    /** Whether some module has machine code in only one of the batches. */
    boolean hasCodeOnOneSide() {
        return codeOnOneSide;
    }
}
