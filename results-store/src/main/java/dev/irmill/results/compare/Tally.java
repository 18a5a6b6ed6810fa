package dev.irmill.results.compare;

import dev.irmill.results.query.Figures;
import dev.irmill.results.query.ModuleItem;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a comparison keeps of the modules that it has been through, so that it need not keep the modules. */
final class Tally {
    private enum Figure {
        INSTRUCTIONS("instructions", Figures::instructions),
        CODE_SIZE("codeSize", Figures::codeSize),
        SPILLS("spills", Figures::spills),
        VGPRS("vgprs", Figures::vgprs),
        SGPRS("sgprs", Figures::sgprs),
        COMPILE_NANOS("compileNanos", Figures::compileNanos);

        private final String label;

        @SuppressWarnings("ImmutableEnumChecker") // An accessor has no state.
        private final Function<Figures, @Nullable Long> accessor;

        Figure(String label, Function<Figures, @Nullable Long> accessor) {
            this.label = label;
            this.accessor = accessor;
        }

        @Nullable
        Long of(ModuleItem module) {
            return accessor.apply(Objects.requireNonNull(module.figures()));
        }
    }

    private final Map<Figure, Comparison.Total> totals = new EnumMap<>(Figure.class);
    private final List<Comparison.Failed> newlyFailing = new ArrayList<>();
    private final List<Comparison.Failed> newlyFixed = new ArrayList<>();
    private final Map<ChangeGroup.Reason, ChangeGroup> groups = new HashMap<>();
    private final ChangeTable changes = new ChangeTable();
    private int compared;
    private int differing;
    private int unread;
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
        for (Figure figure : Figure.values()) {
            Long base = figure.of(pair.base().item());
            Long head = figure.of(pair.head().item());
            if (base != null && head != null) {
                totals.merge(figure, new Comparison.Total(base, head), Comparison.Total::plus);
            }
        }
    }

    /** Takes all the changes of one module. */
    void addChanges(List<FunctionChange> ofModule) {
        differing += ofModule.isEmpty() ? 0 : 1;
        for (FunctionChange change : ofModule) {
            changes.add(change);
            add(ChangeGroup.of(change));
        }
    }

    private void add(ChangeGroup group) {
        groups.merge(group.reason(), group, ChangeGroup::plus);
    }

    void addAll(Tally later) {
        later.totals.forEach((figure, total) -> totals.merge(figure, total, Comparison.Total::plus));
        newlyFailing.addAll(later.newlyFailing);
        newlyFixed.addAll(later.newlyFixed);
        later.groups.values().forEach(this::add);
        changes.addAll(later.changes);
        compared += later.compared;
        differing += later.differing;
        unread += later.unread;
        codeOnOneSide |= later.codeOnOneSide;
    }

    Map<String, Comparison.Total> totals() {
        Map<String, Comparison.Total> named = new LinkedHashMap<>();
        totals.forEach((figure, total) -> named.put(figure.label, total));
        return named;
    }

    Comparison.Modules modules(int onlyInBase, int onlyInHead) {
        return new Comparison.Modules(compared, differing, onlyInBase, onlyInHead, newlyFailing, newlyFixed);
    }

    List<ChangeGroup> groups() {
        return groups.values().stream().sorted(ChangeGroup.LARGEST_FIRST).toList();
    }

    ChangeTable changes() {
        return changes;
    }

    /** How many modules have a toolchain's output that irmill could not read. */
    int unread() {
        return unread;
    }

    /** Whether some module has machine code in only one of the batches. */
    boolean hasCodeOnOneSide() {
        return codeOnOneSide;
    }
}
