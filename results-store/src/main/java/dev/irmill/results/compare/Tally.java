package dev.irmill.results.compare;

import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.api.GlobalChange;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.results.query.StoredModule;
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

    void add(ModulePair pair) {
        if (pair.is(ModuleItem.SUCCEEDED, ModuleItem.FAILED)) {
            newlyFailing.add(Comparison.Failed.of(pair.head().item()));
        } else if (pair.is(ModuleItem.FAILED, ModuleItem.SUCCEEDED)) {
            newlyFixed.add(Comparison.Failed.of(pair.base().item()));
        } else if (pair.isCompiled()) {
            addCompiled(pair);
        } else if (pair.failsDifferently()) {
            failingDifferently.add(Comparison.Failed.of(pair.head().item()));
        }
    }

    /** Takes a module that only one of the batches has. */
    void addLone(ModuleItem module, boolean inHead) {
        (inHead ? added : removed).add(new Comparison.Lone(module.id(), module.name(), module.state()));
        if (inHead && module.state().equals(ModuleItem.FAILED)) {
            newlyFailing.add(Comparison.Failed.of(module));
        }
    }

    void addGlobal(GlobalChange change) {
        globals.add(change);
    }

    void addWithoutOutline() {
        withoutOutline++;
    }

    private void addCompiled(ModulePair pair) {
        compared++;
        unread += pair.isUnread() ? 1 : 0;
        codeOnOneSide |= (pair.base().backEnd() == null) != (pair.head().backEnd() == null);
        for (Figure figure : Figure.COMPARED) {
            Long base = figureOf(pair.base(), figure);
            Long head = figureOf(pair.head(), figure);
            if (base != null && head != null) {
                totals.merge(figure, new Comparison.Total(base, head), Comparison.Total::plus);
            }
        }
    }

    private static @Nullable Long figureOf(StoredModule module, Figure figure) {
        return Objects.requireNonNull(module.item().figures()).get(figure);
    }

    /** Takes all the changes of one module. */
    void addChanges(List<FunctionChange> ofModule) {
        differing += ofModule.isEmpty() ? 0 : 1;
        for (FunctionChange change : ofModule) {
            changes.add(change);
            groups.add(change);
        }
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

    List<ChangeGroup> groups() {
        return groups.largestFirst();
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
