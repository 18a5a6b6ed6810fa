package dev.irmill.results.compare;

import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.FunctionChange;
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
    private final ChangeGroups groups = new ChangeGroups();
    private final ChangeTable changes = new ChangeTable();
    private int compared;
    private int differing;
    private int unread;
    private int bytesOnly;
    private boolean codeOnOneSide;

    void add(ModulePair pair) {
        if (pair.is(ModuleItem.SUCCEEDED, ModuleItem.FAILED)) {
            newlyFailing.add(Comparison.Failed.of(pair.head().item()));
        } else if (pair.is(ModuleItem.FAILED, ModuleItem.SUCCEEDED)) {
            newlyFixed.add(Comparison.Failed.of(pair.base().item()));
        } else if (pair.isCompiled()) {
            addCompiled(pair);
        }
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

    Comparison.Modules modules(int onlyInBase, int onlyInHead) {
        return new Comparison.Modules(compared, differing, onlyInBase, onlyInHead, newlyFailing, newlyFixed);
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
