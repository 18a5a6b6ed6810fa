package dev.irmill.cli.history;

import dev.irmill.cli.client.Answer;
import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.ShellWords;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.summary.Figure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Show what changed between two batches, and which pass did it.",
        footer = "%nExit code 1 only if a threshold of --fail-on is passed.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class CompareCommand extends QueryCommand {
    private static final int GROUPS_SHOWN = 15;

    @Parameters(index = "0", paramLabel = "BASE", description = BATCH)
    String base = "";

    @Parameters(index = "1", paramLabel = "HEAD", description = "The batch to set against it.")
    String head = "";

    @Option(
            names = "--fail-on",
            paramLabel = "NAME[=N[%]]",
            split = ",",
            hideParamSyntax = true,
            completionCandidates = Threshold.Names.class,
            description = "Exit with 1 if a figure grew by more than N, or at all. Any of ${COMPLETION-CANDIDATES}.")
    List<String> failOn = new ArrayList<>();

    @Option(names = "--pass", paramLabel = "NAME", description = "List only the functions blamed on this pass.")
    @Nullable
    String pass;

    @Option(names = "--rule", paramLabel = "NAME", description = "List only those blamed on this rule.")
    @Nullable
    String rule;

    @Option(
            names = "--module",
            paramLabel = "NAME",
            description = "List only those of these modules; * matches anything.")
    @Nullable
    String module;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most functions to list; 0 for all. Default: 20, or with --json all.")
    @Nullable
    Integer limit;

    public CompareCommand(Console console) {
        super(console);
    }

    @Override
    protected void checkUsage() {
        failOn.forEach(Threshold::parse);
        if (limit != null && limit < 0) {
            throw new Refusal("--limit cannot be negative");
        }
    }

    @Override
    protected int run(Client client) throws IOException {
        Route route = Route.to("/compare")
                .with("base", client.batchId(base))
                .with("head", client.batchId(head))
                .with("pass", pass)
                .with("rule", rule)
                .with("module", module);
        int most = Objects.requireNonNullElse(limit, json ? 0 : 20);
        Answer<Comparison> comparison = client.paged(route, most == 0 ? Integer.MAX_VALUE : most, Comparison.class);
        print(comparison, this::show);
        console.out().flush();
        return judge(comparison.value());
    }

    private int judge(Comparison comparison) {
        for (Batch batch : List.of(comparison.base(), comparison.head())) {
            if (!failOn.isEmpty() && !batch.state().equals(Batch.DONE)) {
                throw new Refusal("--fail-on needs batches that ran to their end, but " + Cells.title(batch) + " is "
                        + batch.state());
            }
        }
        List<String> breaches = failOn.stream()
                .map(text -> Threshold.parse(text).breach(comparison))
                .filter(Objects::nonNull)
                .toList();
        breaches.forEach(breach -> diagnostics().error("irmill compare", breach));
        return breaches.isEmpty() ? Console.OK : Console.FAILED;
    }

    private void show(Comparison comparison) {
        int differing = comparison.functionsDiffering();
        Comparison.Modules modules = comparison.modules();
        console.out().println("From " + Cells.title(comparison.base()) + " to " + Cells.title(comparison.head()));
        String where = Words.number(modules.differing()) + " of " + Words.count(modules.compared(), "module");
        console.out()
                .println(Words.count(differing, "function") + (differing == 1 ? " differs" : " differ") + ", in "
                        + where);
        printNotes(comparison.notes());
        showTotals(comparison.totals());

        Table<Comparison.Failed> failures = new Table<Comparison.Failed>()
                .text("MODULE", Comparison.Failed::module)
                .text("KIND", Comparison.Failed::kind)
                .text("MESSAGE", Comparison.Failed::message);
        printSection("Newly failing:", failures, modules.newlyFailing());
        printSection("Newly fixed:", failures, modules.newlyFixed());

        boolean hasCode = comparison.totals().containsKey(Figure.CODE_SIZE.key());
        showGroups(comparison.groups(), hasCode);
        showChanges(comparison, hasCode);
    }

    private void showTotals(Map<String, Comparison.Total> totals) {
        List<Sum> sums = new ArrayList<>();
        for (Figure figure : Figure.COMPARED) {
            Comparison.Total total = totals.get(figure.key());
            if (total != null) {
                sums.add(new Sum(figure, total.base(), total.head()));
            }
        }
        Table<Sum> table = new Table<Sum>()
                .text("", sum -> sum.figure().title().toLowerCase(Locale.ROOT))
                .right("BASE", sum -> Cells.figure(sum.figure(), sum.base()))
                .right("HEAD", sum -> Cells.figure(sum.figure(), sum.head()))
                .right("CHANGE", Sum::change);
        printSection("Totals:", table, sums);
    }

    private void showGroups(List<ChangeGroup> groups, boolean hasCode) {
        Table<ChangeGroup> table = new Table<ChangeGroup>()
                .text("PASS", ChangeGroup::firstDifferingPass)
                .text("RULE", ChangeGroup::rule)
                .number("FUNCTIONS", ChangeGroup::count)
                .right("INSTRUCTIONS", group -> Cells.delta(group.instructionsDelta()))
                .right("CODE BYTES", group -> hasCode ? Cells.delta(group.codeSizeDelta()) : null)
                .text("SMALLEST EXAMPLE", group -> place(group.example()));
        String which =
                groups.size() > GROUPS_SHOWN ? ", the " + GROUPS_SHOWN + " largest groups of " + groups.size() : "";
        printSection(
                "Like changes" + which + ":",
                table,
                groups.stream().limit(GROUPS_SHOWN).toList());
    }

    private void showChanges(Comparison comparison, boolean hasCode) {
        if (comparison.items().isEmpty()) {
            return;
        }
        Table<FunctionChange> table = new Table<FunctionChange>()
                .right("INSTRUCTIONS", change -> Cells.delta(change.instructionsDelta()))
                .right("CODE BYTES", change -> hasCode ? Cells.delta(change.codeSizeDelta()) : null)
                .text("FIRST DIFFERING PASS", CompareCommand::blame)
                .text("MODULE AND FUNCTION", CompareCommand::place);
        printSection("Functions, the largest change first:", table, comparison.items());

        FunctionChange largest = comparison.items().get(0);
        String batches = comparison.base().id() + " " + comparison.head().id();
        String names = ShellWords.operands(largest.module(), largest.function());
        String more = comparison.next() == null ? "" : "--limit 0 lists them all. ";
        printSection(
                more + "For a function's diff:", "  irmill diff" + service.asTyped() + " " + batches + " " + names);
    }

    private static String place(FunctionChange change) {
        String place = change.module() + " " + change.function();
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
            return blamed + ", in the inlined " + change.via();
        }
        return change.surfacedIn() == null ? blamed : blamed + ", elsewhere in the module";
    }

    private record Sum(Figure figure, long base, long head) {
        String change() {
            return base == 0 ? "" : String.format(Locale.ROOT, "%+.2f%%", 100.0 * (head - base) / base);
        }
    }
}
