package dev.irmill.cli.history;

import dev.irmill.cli.client.Answer;
import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.ShellWords;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.CounterTotal;
import dev.irmill.pipeline.api.FailureGroup;
import dev.irmill.pipeline.api.FunctionItem;
import dev.irmill.pipeline.api.FunctionView;
import dev.irmill.pipeline.api.LogEntry;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.api.RefutedFunction;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.summary.PassTotal;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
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
        Answer<ModuleItem> found = client.module(id, module);
        String path = "/modules/" + found.value().id();
        if (artifact != null) {
            try (InputStream body = client.download(Route.to(path + "/artifacts/" + artifact))) {
                console.copyOut(body);
            }
        } else if (function == null) {
            showModule(found, client.all(Route.to(path + "/functions"), FunctionItem.class));
        } else {
            Route route = Route.to(path + "/function").with("name", function);
            print(client.get(route, FunctionView.class), this::showFunction);
        }
        return Console.OK;
    }

    private void showBatch(Client client, long id) throws IOException {
        Answer<Batch> batch = client.get(Route.toBatch(id, ""), Batch.class);
        Answer<List<FailureGroup>> failures = client.all(Route.toBatch(id, "/failures"), FailureGroup.class);
        Answer<List<PassTotal>> passes = client.all(Route.toBatch(id, "/passes"), PassTotal.class);
        Answer<List<CounterTotal>> counters = client.all(Route.toBatch(id, "/counters"), CounterTotal.class);
        Answer<List<RefutedFunction>> refutations =
                client.all(Route.toBatch(id, "/refutations"), RefutedFunction.class);
        if (json) {
            ObjectNode shown =
                    batch.json().asObject().set("counters", counters.json()).set("refutations", refutations.json());
            Json.print(shown.set("failureGroups", failures.json()).set("passes", passes.json()), console.out());
            return;
        }
        showState(batch.value());
        failures.value().forEach(group -> showFailures(id, group));
        Table<PassTotal> table = new Table<PassTotal>()
                .text("PASS", PassTotal::pass)
                .right("TIME", pass -> Cells.nanos(pass.nanos()))
                .number("CHANGES", PassTotal::changes)
                .right("INSTRUCTIONS", pass -> Cells.delta(-pass.instructionsRemoved()))
                .text("MOST FREQUENT RULES", pass -> Cells.counts(pass.rules(), RULES_PER_PASS));
        printSection("Time by pass:", table, passes.value());
        printSection(
                batch.value().options().usesToolchain() ? "The toolchain's statistics:" : "Proofs:",
                new Table<CounterTotal>().text("COUNTER", CounterTotal::name).number("SUM", CounterTotal::value),
                counters.value());
        Table<RefutedFunction> refuted = new Table<RefutedFunction>()
                .text("PASS", RefutedFunction::pass)
                .text("RULES", each -> String.join(", ", each.rules()))
                .text("MODULE", RefutedFunction::module)
                .text("FUNCTION", RefutedFunction::function);
        printSection("Refuted:", refuted, refutations.value());
    }

    private void showState(Batch shown) {
        console.out()
                .println(Cells.title(shown) + " is " + shown.state() + "; submitted " + Cells.time(shown.createdAt()));
        Batch.Counts counts = shown.counts();
        StringJoiner line = new StringJoiner(", ");
        Words.addCount(line, counts.total(), "total");
        Words.addCount(line, counts.pending(), "pending");
        Words.addCount(line, counts.succeeded(), "succeeded");
        Words.addCount(line, counts.failed(), "failed");
        Words.addCount(line, counts.cancelled(), "cancelled");
        Words.addCount(line, counts.cached(), "cached");
        console.out().println(line);
        for (Batch.Warning warning : shown.warnings()) {
            printSection("Warning for " + Words.count(warning.modules(), "module") + ":", "  " + warning.message());
        }
    }

    private void showFailures(long id, FailureGroup group) {
        String name = group.example().name();
        String fetch = "irmill show" + service.asTyped() + " --artifact source " + id + " " + ShellWords.operands(name);
        printSection(
                Words.count(group.count(), "module") + " failed (" + group.kind() + "): " + group.cause(),
                "  The smallest is " + name + ". To reproduce it:\n" + "    " + fetch + " > " + group.file() + "\n"
                        + "    " + group.compile() + "\n  To shrink it:\n    irmill reduce" + service.asTyped()
                        + " --batch " + id + " " + ShellWords.operands(name));
    }

    private void showModule(Answer<ModuleItem> found, Answer<List<FunctionItem>> functions) {
        if (json) {
            Json.print(found.json().asObject().set("items", functions.json()), console.out());
            return;
        }
        ModuleItem shown = found.value();
        new Table<ModuleItem>()
                .text("MODULE", ModuleItem::name)
                .text("STATE", ModuleItem::state)
                .figures(ModuleItem::figures)
                .print(List.of(shown), console.out());
        Table<FunctionItem> table = new Table<FunctionItem>()
                .figures(FunctionItem::figures)
                .text("FUNCTION", item -> item.demangled() + (item.deleted() ? " (deleted)" : ""));
        printSection("Functions:", table, functions.value());
        if (shown.error() != null) {
            console.out().flush();
            diagnostics().failure(shown.name(), shown.error());
        }
    }

    private void showFunction(FunctionView view) {
        printNotes(view.notes());
        new Table<LogEntry>()
                .text("PASS", LogEntry::pass)
                .number("BEFORE", LogEntry::before)
                .number("AFTER", LogEntry::after)
                .text("WHAT IT DID", ShowCommand::describe)
                .print(view.log(), console.out());
        showText("Source:", view.source());
        showText("Optimized IR:", view.ll());
        showText("Assembly:", view.asm());
    }

    private void showText(String title, @Nullable String text) {
        if (text != null) {
            printSection(title, Cells.explained(text));
        }
    }

    private static String describe(LogEntry entry) {
        List<String> parts = new ArrayList<>();
        if (entry.rules() != null) {
            parts.add(Cells.counts(entry.rules(), Integer.MAX_VALUE));
        }
        if (entry.inlined() != null) {
            entry.inlined().forEach(callee -> parts.add("inlined " + Demangler.demangle(callee)));
        }
        if (entry.figures() != null) {
            entry.figures().forEach((figure, value) -> parts.add(figure + " " + value));
        }
        if (entry.remarks() != null) {
            entry.remarks().forEach(remark -> parts.add(Demangler.inText(remark.message())));
        }

        return String.join("; ", parts);
    }
}
