package dev.irmill.cli.history;

import dev.irmill.cli.client.Answer;
import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.pipeline.ShellWords;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.GlobalChange;
import dev.irmill.pipeline.api.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
    private static final List<String> FORMATS = List.of("text", "markdown", "json");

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
            description =
                    "The most functions, and the most other changes, to list; 0 for all. Default: 20, or with --json all.")
    @Nullable
    Integer limit;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), json, or markdown for a pull request.")
    String format = "text";

    public CompareCommand(Console console) {
        super(console);
    }

    @Override
    protected void checkUsage() {
        failOn.forEach(Threshold::parse);
        if (limit != null && limit < 0) {
            throw new Refusal("--limit cannot be negative");
        }
        if (!FORMATS.contains(format) || (json && format.equals("markdown"))) {
            throw new Refusal("give one format: text, json or markdown");
        }
        json |= format.equals("json");
    }

    @Override
    protected int run(Client client) throws IOException {
        Route route = Route.to("/compare")
                .with("base", client.batchId(base))
                .with("head", client.batchId(head))
                .with("pass", pass)
                .with("rule", rule)
                .with("module", module);
        int given = Objects.requireNonNullElse(limit, json ? 0 : 20);
        int most = given == 0 ? Integer.MAX_VALUE : given;
        Answer<Comparison> answer = client.paged(route, most, Comparison.class);
        Comparison comparison = answer.value();
        List<GlobalChange> globals = comparison.globals();
        if (globals.size() < Math.min(most, comparison.globalsDiffering())) {
            Answer<Page<GlobalChange>> more =
                    client.list(new Route("/compare/globals", route.query()), most, GlobalChange.class);
            answer.json().asObject().set("globals", more.json().path("items"));
            globals = more.value().items();
        }
        ComparisonTables tables = new ComparisonTables(comparison, globals);
        if (format.equals("markdown")) {
            console.out().print(new MarkdownReport(client, comparison).write(tables));
        } else {
            print(answer, unused -> show(comparison, tables));
        }
        console.out().flush();
        return judge(comparison);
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

    private void show(Comparison comparison, ComparisonTables tables) {
        console.out().println("From " + Cells.title(comparison.base()) + " to " + Cells.title(comparison.head()));
        console.out().println(tables.headline());
        printNotes(comparison.notes());
        tables.sections().forEach(this::show);
        List<String> example = tables.firstListed();
        if (!example.isEmpty()) {
            String batches = comparison.base().id() + " " + comparison.head().id();
            String more = tables.isCutShort() ? "--limit 0 lists them all. " : "";
            printSection(
                    more + "For a diff:",
                    "  irmill diff" + service.asTyped() + " " + batches + " "
                            + ShellWords.operands(example.get(0), example.get(1)));
        }
    }

    private <T> void show(ComparisonTables.Section<T> section) {
        printSection(section.title() + ":", section.table(), section.items());
    }
}
