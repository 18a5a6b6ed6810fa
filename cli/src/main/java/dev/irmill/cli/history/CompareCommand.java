package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.ShellWords;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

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
            description = "Exit with 1 if a figure grew by more than N, or at all. Any of " + Threshold.NAMES + ".")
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
        JsonNode comparison = client.list(route, most == 0 ? Integer.MAX_VALUE : most);
        if (json) {
            Json.print(comparison, console.out());
        } else {
            print(comparison);
        }
        console.out().flush();
        return judge(comparison);
    }

    private int judge(JsonNode comparison) {
        for (String side : List.of("base", "head")) {
            JsonNode batch = comparison.path(side);
            if (!failOn.isEmpty() && !batch.path("state").asString().equals(Batch.DONE)) {
                throw new Refusal("--fail-on needs batches that ran to their end, but " + Cells.title(batch) + " is "
                        + batch.path("state").asString());
            }
        }
        List<String> breaches = failOn.stream()
                .map(text -> Threshold.parse(text).breach(comparison))
                .filter(Objects::nonNull)
                .toList();
        breaches.forEach(breach -> diagnostics().error("irmill compare", breach));
        return breaches.isEmpty() ? Console.OK : Console.FAILED;
    }

    private void print(JsonNode comparison) {
        long differing = comparison.path("functionsDiffering").asLong();
        JsonNode modules = comparison.path("modules");
        console.out()
                .println(
                        "From " + Cells.title(comparison.path("base")) + " to " + Cells.title(comparison.path("head")));
        console.out()
                .println(Words.count(differing, "function") + (differing == 1 ? " differs" : " differ") + ", in "
                        + Cells.number(modules.path("differing")) + " of "
                        + Words.count(modules.path("compared").asLong(), "module"));
        printNotes(comparison);
        printTotals(comparison.path("totals"));

        Table failures =
                new Table().text("MODULE", "/module").text("KIND", "/kind").text("MESSAGE", "/message");
        printSection("Newly failing:", failures, modules.path("newlyFailing"));
        printSection("Newly fixed:", failures, modules.path("newlyFixed"));

        boolean hasCode = comparison.path("totals").has("codeSize");
        JsonNode groups = comparison.path("groups");
        Table grouped = withDeltas(
                        new Table()
                                .text("PASS", "/firstDifferingPass")
                                .text("RULE", "/rule")
                                .number("FUNCTIONS", "/count"),
                        hasCode)
                .text("SMALLEST EXAMPLE", group -> place(group.path("example")));
        String which =
                groups.size() > GROUPS_SHOWN ? ", the " + GROUPS_SHOWN + " largest groups of " + groups.size() : "";
        printSection(
                "Like changes" + which + ":",
                grouped,
                groups.valueStream().limit(GROUPS_SHOWN).toList());

        JsonNode items = comparison.path("items");
        Table changes = withDeltas(new Table(), hasCode)
                .text("FIRST DIFFERING PASS", CompareCommand::blame)
                .text("MODULE AND FUNCTION", CompareCommand::place);
        printSection("Functions, the largest change first:", changes, items);
        if (!items.isEmpty()) {
            printNextSteps(comparison);
        }
    }

    private void printTotals(JsonNode totals) {
        ArrayNode rows = Json.NODES.arrayNode();
        for (Map.Entry<String, JsonNode> total : totals.properties()) {
            boolean isTime = total.getKey().equals("compileNanos");
            JsonNode before = total.getValue().path("base");
            JsonNode after = total.getValue().path("head");
            double percent = 100 * (after.asDouble() - before.asDouble()) / before.asDouble();
            rows.addObject()
                    .put("name", isTime ? "compile time" : total.getKey().replace("codeSize", "code bytes"))
                    .put("base", isTime ? Cells.nanos(before) : Cells.number(before))
                    .put("head", isTime ? Cells.nanos(after) : Cells.number(after))
                    .put("change", Double.isFinite(percent) ? String.format(Locale.ROOT, "%+.2f%%", percent) : "");
        }
        Table table = new Table().text("", "/name");
        for (String column : List.of("base", "head", "change")) {
            table.number(
                    column.toUpperCase(Locale.ROOT), row -> row.path(column).asString());
        }
        printSection("Totals:", table, rows);
    }

    private void printNextSteps(JsonNode comparison) {
        JsonNode largest = comparison.at("/items/0");
        String batches = comparison.at("/base/id") + " " + comparison.at("/head/id");
        String names = ShellWords.operands(
                largest.path("module").asString(), largest.path("function").asString());
        String more = comparison.hasNonNull("next") ? "--limit 0 lists them all. " : "";
        printSection(
                more + "For a function's diff:", "  irmill diff" + service.asTyped() + " " + batches + " " + names);
    }

    private static Table withDeltas(Table table, boolean hasCode) {
        return table.number(
                        "INSTRUCTIONS",
                        item -> Cells.delta(item.path("instructionsDelta").asLong()))
                .number(
                        "CODE BYTES",
                        item -> hasCode ? Cells.delta(item.path("codeSizeDelta").asLong()) : "");
    }

    private static String place(JsonNode change) {
        String presence = "";
        if (!change.hasNonNull("base") || !change.hasNonNull("head")) {
            presence = change.hasNonNull("base") ? " (removed)" : " (added)";
        }
        return change.path("module").asString() + " " + change.path("function").asString() + presence;
    }

    private static String blame(JsonNode change) {
        String blamed = change.path("firstDifferingPass").asString();
        if (!change.path("candidates").isEmpty()) {
            return change.path("candidates")
                    .valueStream()
                    .map(JsonNode::asString)
                    .collect(Collectors.joining(" or "));
        }
        if (change.hasNonNull("via")) {
            return blamed + ", in the inlined " + change.path("via").asString();
        }
        return change.hasNonNull("surfacedIn") ? blamed + ", elsewhere in the module" : blamed;
    }
}
