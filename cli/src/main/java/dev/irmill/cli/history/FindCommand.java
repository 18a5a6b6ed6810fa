package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.pipeline.api.FunctionItem;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.demangle.Demangler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "find",
        description = "Find modules or functions in all batches, by what was done to them.",
        footer = "%nWhich kernels spill?  irmill find functions --target amdgpu --spills",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class FindCommand extends QueryCommand {
    @Parameters(paramLabel = "WHAT", description = "modules or functions.")
    String what = "";

    @Option(names = "--batch", paramLabel = "BATCH", description = BATCH)
    @Nullable
    String batch;

    @Mixin
    FilterFlags filter = new FilterFlags();

    @Mixin
    LimitFlag limit = new LimitFlag();

    public FindCommand(Console console) {
        super(console);
    }

    @Override
    protected void checkUsage() {
        if (!what.equals("modules") && !what.equals("functions")) {
            throw new Refusal("find what: modules or functions?");
        }
    }

    @Override
    protected int run(Client client) throws IOException {
        Route route = filter.narrow(Route.to("/" + what)).with("batch", batch == null ? null : client.batchId(batch));
        if (what.equals("modules")) {
            return printList(client.list(route, limit.value(), ModuleItem.class), moduleTable());
        }
        return printList(client.list(route, limit.value(), FunctionItem.class), functionTable());
    }

    private static Table<ModuleItem> moduleTable() {
        return new Table<ModuleItem>()
                .right("BATCH", module -> Long.toString(module.batch()))
                .text("LABEL", ModuleItem::label)
                .text("MODULE", ModuleItem::name)
                .text("STATE", ModuleItem::state)
                .figures(ModuleItem::figures)
                .text(
                        "ERROR",
                        module -> module.error() == null
                                ? null
                                : Demangler.inText(module.error().message()));
    }

    private static Table<FunctionItem> functionTable() {
        return new Table<FunctionItem>()
                .right("BATCH", function -> Long.toString(function.batch()))
                .text("LABEL", FunctionItem::label)
                .text("MODULE", FunctionItem::module)
                .figures(FunctionItem::figures)
                .text("FUNCTION", FunctionItem::demangled);
    }
}
