package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.ShellWords;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "show",
        description = "Show a batch's failures and passes, a module's functions, or one function in full.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ShowCommand extends QueryCommand {
    private static final int RULES_PER_PASS = 2;

    @Parameters(index = "0", paramLabel = "BATCH", description = BATCH)
    String batch = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "MODULE", description = "One of its modules.")
    @Nullable
    String module;

    @Parameters(index = "2", arity = "0..1", paramLabel = "FUNCTION", description = "One of that module's functions.")
    @Nullable
    String function;

    @Option(names = "--artifact", paramLabel = "KIND", description = "Write the module's source, ll, obj, asm or log.")
    @Nullable
    String artifact;

    public ShowCommand(Console console) {
        super(console);
    }

    @Override
    protected void checkUsage() {
        if (artifact != null && (module == null || function != null || !artifact.matches("[a-z]+"))) {
            throw new Refusal("--artifact takes source, ll, obj, asm or log, for a batch and a module");
        }
    }

    @Override
    protected int run(Client client) throws IOException {
        long id = client.batchId(batch);
        if (module == null) {
            showBatch(client, id);
            return Console.OK;
        }
        ObjectNode found = client.module(id, module).asObject();
        String path = "/modules/" + found.path("id");
        if (artifact != null) {
            try (InputStream body = client.download(Route.to(path + "/artifacts/" + artifact))) {
                console.copyOut(body);
            }
        } else if (function == null) {
            showModule(found, client.all(Route.to(path + "/functions")));
        } else {
            showFunction(client.get(Route.to(path + "/function").with("name", function)));
        }
        return Console.OK;
    }

    private void showBatch(Client client, long id) throws IOException {
        ObjectNode shown = client.get(Route.toBatch(id, "")).asObject();
        shown.set("failureGroups", client.all(Route.toBatch(id, "/failures")));
        shown.set("passes", client.all(Route.toBatch(id, "/passes")));
        if (json) {
            Json.print(shown, console.out());
            return;
        }

        String submitted = Cells.time(shown.path("createdAt"));
        console.out()
                .println(Cells.title(shown) + " is " + shown.path("state").asString() + "; submitted " + submitted);
        console.out()
                .println(shown.path("counts").properties().stream()
                        .filter(count -> count.getValue().asLong() > 0)
                        .map(count -> Cells.number(count.getValue()) + " " + count.getKey())
                        .collect(Collectors.joining(", ")));
        for (JsonNode warning : shown.path("warnings")) {
            String modules = Words.count(warning.path("modules").asLong(), "module");
            printSection(
                    "Warning for " + modules + ":",
                    "  " + warning.path("message").asString());
        }
        shown.path("failureGroups").forEach(group -> showFailures(id, group));
        Table passes = new Table()
                .text("PASS", "/pass")
                .number("TIME", pass -> Cells.nanos(pass.path("nanos")))
                .number("CHANGES", "/changes")
                .number(
                        "INSTRUCTIONS",
                        pass -> Cells.delta(-pass.path("instructionsRemoved").asLong()))
                .text("MOST FREQUENT RULES", pass -> Cells.counts(pass.path("rules"), RULES_PER_PASS));
        printSection("Time by pass:", passes, shown.path("passes"));
    }

    private void showFailures(long id, JsonNode group) {
        String name = group.at("/example/name").asString();
        String fetch = "irmill show" + service.asTyped() + " --artifact source " + id + " " + ShellWords.operands(name);
        String count = Words.count(group.path("count").asLong(), "module");
        printSection(
                count + " failed (" + group.path("kind").asString() + "): "
                        + group.path("cause").asString(),
                "  The smallest is " + name + ". To reproduce it:\n"
                        + "    " + fetch + " > " + group.path("file").asString() + "\n"
                        + "    " + group.path("compile").asString());
    }

    private void showModule(ObjectNode found, JsonNode functions) {
        if (json) {
            Json.print(found.set("items", functions), console.out());
            return;
        }
        new Table().text("MODULE", "/name").text("STATE", "/state").figures().print(List.of(found), console.out());
        Table table = new Table()
                .figures()
                .text(
                        "FUNCTION",
                        item -> item.path("function").asString()
                                + (item.path("deleted").asBoolean() ? " (deleted)" : ""));
        printSection("Functions:", table, functions);
        if (found.hasNonNull("error")) {
            console.out().flush();
            diagnostics().failure(found.path("name").asString(), Json.failure(found.path("error")));
        }
    }

    private void showFunction(JsonNode view) {
        if (json) {
            Json.print(view, console.out());
            return;
        }
        printNotes(view);
        Table log = new Table()
                .text("PASS", "/pass")
                .number("BEFORE", "/before")
                .number("AFTER", "/after")
                .text("WHAT IT DID", ShowCommand::describe);
        log.print(view.path("log"), console.out());
        showText("Source:", view.path("source"));
        showText("Optimized IR:", view.path("ll"));
        showText("Assembly:", view.path("asm"));
    }

    private void showText(String title, JsonNode text) {
        if (text.isString()) {
            printSection(title, text.asString());
        }
    }

    private static String describe(JsonNode entry) {
        List<String> parts = new ArrayList<>(List.of(Cells.counts(entry.path("rules"), Integer.MAX_VALUE)));
        entry.path("inlined").forEach(callee -> parts.add("inlined " + callee.asString()));
        entry.path("figures").properties().forEach(figure -> parts.add(figure.getKey() + " " + figure.getValue()));
        entry.path("remarks").forEach(remark -> parts.add(remark.path("message").asString()));
        parts.removeIf(String::isEmpty);
        return String.join("; ", parts);
    }
}
