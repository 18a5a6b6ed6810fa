package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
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
        Table table = new Table()
                .number("BATCH", item -> item.path("batch").asString())
                .text("LABEL", "/label");
        if (what.equals("modules")) {
            table.text("MODULE", "/name").text("STATE", "/state").figures().text("ERROR", "/error/message");
        } else {
            table.text("MODULE", "/module").figures().text("FUNCTION", "/function");
        }
        Route route = filter.narrow(Route.to("/" + what)).with("batch", batch == null ? null : client.batchId(batch));
        return printList(client.list(route, limit.value()), table);
    }
}
