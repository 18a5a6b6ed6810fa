package dev.irmill.cli.history;

import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.api.GlobalChange;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.summary.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a report of a comparison says, in any format.
 *
 * @param globals those to list
 */
record ComparisonTables(Comparison comparison, List<GlobalChange> globals) {
    private static final int MOST_GROUPS = 15;
    private static final int MOST_COUNTERS = 20;

    record Section<T>(String title, Table<T> table, List<T> items) {
        /** The first few, and a title that says so. */
        Section<T> cutTo(int most) {
            return items.size() <= most
                    ? this
                    : new Section<>(
                            title + ", the first " + most + " of " + Words.number(items.size()),
                            table,
                            items.subList(0, most));
        }
    }

    String headline() {
        Comparison.Modules modules = comparison.modules();
        int functions = comparison.functionsDiffering();
        StringJoiner line = new StringJoiner("; ");
        line.add(Words.count(functions, "function") + (functions == 1 ? " differs" : " differ") + ", in "
                + Words.number(modules.differing()) + " of " + Words.count(modules.compared(), "module"));
        Words.addCount(
                line,
                comparison.globalsDiffering(),
                comparison.globalsDiffering() == 1 ? "other change" : "other changes");
        Words.addCount(line, modules.onlyInHead(), "added");
        Words.addCount(line, modules.onlyInBase(), "removed");
        Words.addCount(line, modules.newlyFailing().size(), "newly failing");
        return line.toString();
    }

    /** The module and the name of the first thing that is listed; empty if nothing is. */
    List<String> firstListed() {
        if (!comparison.items().isEmpty()) {
            return List.of(
                    comparison.items().get(0).module(),
                    comparison.items().get(0).function());
        }
        return globals.isEmpty()
                ? List.of()
                : List.of(globals.get(0).module(), globals.get(0).name());
    }

    boolean isCutShort() {
        return comparison.next() != null || globals.size() < comparison.globalsDiffering();
    }

    /** Some may be empty. */
    List<Section<?>> sections() {
        Comparison.Modules modules = comparison.modules();
        Table<Comparison.Failed> failures = new Table<Comparison.Failed>()
                .name("MODULE", Comparison.Failed::module)
                .text("KIND", Comparison.Failed::kind)
                .text("MESSAGE", failed -> Demangler.inText(failed.message()));
        Table<Comparison.Lone> lone = new Table<Comparison.Lone>()
                .name("MODULE", Comparison.Lone::module)
                .text("STATE", Comparison.Lone::state);
        return List.of(
                totals(),
                new Section<>("Newly failing", failures, modules.newlyFailing()),
                new Section<>("Newly fixed", failures, modules.newlyFixed()),
                new Section<>("Failing for another cause", failures, modules.failingDifferently()),
                new Section<>("Added modules", lone, modules.added()),
                new Section<>("Removed modules", lone, modules.removed()),
                costs(),
                counters().cutTo(MOST_COUNTERS),
                groups().cutTo(MOST_GROUPS),
                functions(),
                otherChanges());
    }

    private record Sum(Figure figure, Comparison.Total total) {}

    private Section<Sum> totals() {
        List<Sum> sums = new ArrayList<>();
        for (Figure figure : Figure.COMPARED) {
            Comparison.Total total = comparison.totals().get(figure.key());
            if (total != null) {
                sums.add(new Sum(figure, total));
            }
        }
        Table<Sum> table = new Table<Sum>()
                .text("", sum -> sum.figure().title().toLowerCase(Locale.ROOT))
                .right("BASE", sum -> Cells.figure(sum.figure(), sum.total().base()))
                .right("HEAD", sum -> Cells.figure(sum.figure(), sum.total().head()))
                .right(
                        "CHANGE",
                        sum -> Cells.change(sum.total().base(), sum.total().head()));
        return new Section<>("Totals", table, sums);
    }

    private Section<Comparison.Cost> costs() {
        boolean counted =
                comparison.costs().stream().anyMatch(cost -> cost.unit().equals(Comparison.Cost.INSTRUCTIONS));
        LongFunction<String> amount = counted ? Words::number : Cells::nanos;
        Table<Comparison.Cost> table = new Table<Comparison.Cost>()
                .text("FOLDER", cost -> cost.folder().isEmpty() ? "all modules" : cost.folder())
                .number("MODULES", Comparison.Cost::modules)
                .right("BASE", cost -> amount.apply(cost.base()))
                .right("HEAD", cost -> amount.apply(cost.head()))
                .right("CHANGE", cost -> Cells.change(cost.base(), cost.head()))
                .right(
                        "SPREAD",
                        cost -> cost.spread() == null
                                ? null
                                : String.format(Locale.ROOT, "±%.2f%%", 100 * cost.spread()));
        return new Section<>(
                counted ? "Instructions that the toolchains executed" : "The toolchains' CPU time",
                table,
                comparison.costs());
    }

    private Section<Comparison.Counter> counters() {
        Table<Comparison.Counter> table = new Table<Comparison.Counter>()
                .name("COUNTER", Comparison.Counter::name)
                .number("BASE", Comparison.Counter::base)
                .number("HEAD", Comparison.Counter::head)
                .right("CHANGE", counter -> Cells.change(counter.base(), counter.head()));
        return new Section<>("Statistics that differ", table, comparison.counters());
    }

    private @Nullable String codeDelta(long delta) {
        return comparison.totals().containsKey(Figure.CODE_SIZE.key()) ? Cells.delta(delta) : null;
    }

    private Section<ChangeGroup> groups() {
        Table<ChangeGroup> table = new Table<ChangeGroup>()
                .text("PASS", ChangeGroup::firstDifferingPass)
                .text("RULE", ChangeGroup::rule)
                .number("FUNCTIONS", ChangeGroup::count)
                .right("INSTRUCTIONS", group -> Cells.delta(group.instructionsDelta()))
                .right("CODE BYTES", group -> codeDelta(group.codeSizeDelta()))
                .name("SMALLEST EXAMPLE", group -> place(group.example()));
        return new Section<>("Like changes", table, comparison.groups());
    }

    private Section<FunctionChange> functions() {
        Table<FunctionChange> table = new Table<FunctionChange>()
                .right("INSTRUCTIONS", change -> Cells.delta(change.instructionsDelta()))
                .right("CODE BYTES", change -> codeDelta(change.codeSizeDelta()))
                .text("FIRST DIFFERING PASS", ComparisonTables::blame)
                .name("MODULE AND FUNCTION", ComparisonTables::place);
        return new Section<>("Functions, the largest change first", table, comparison.items());
    }

    private Section<GlobalChange> otherChanges() {
        Table<GlobalChange> table = new Table<GlobalChange>()
                .text("CHANGE", GlobalChange::change)
                .text("KIND", change -> change.kind().equals("function") ? "function's properties" : change.kind())
                .text("CAUSE", change -> String.join(" or ", change.causes()))
                .name("MODULE AND NAME", change -> change.module() + " " + change.demangled());
        return new Section<>("Other changes", table, globals);
    }

    static String place(FunctionChange change) {
        String place = change.module() + " " + change.demangled();
        if (change.base() == null) {
            return place + " (added)";
        }
        return change.head() == null ? place + " (removed)" : place;
    }

    private static String blame(FunctionChange change) {
        String blamed = change.firstDifferingPass();
        if (!change.candidates().isEmpty()) {
            return String.join(" or ", change.candidates());
        }
        if (change.via() != null) {
            return blamed + ", in the inlined " + change.viaDemangled();
        }
        return change.surfacedIn() == null ? blamed : blamed + ", elsewhere in the module";
    }
}
