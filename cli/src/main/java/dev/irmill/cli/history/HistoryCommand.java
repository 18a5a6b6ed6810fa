package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.pipeline.api.HistoryPoint;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        description = "Show a module's or a function's figures over time.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class HistoryCommand extends QueryCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "MODULE", description = "Its name, such as lua/lvm.ll.")
    @Nullable
    String module;

    @Parameters(index = "1", arity = "0..1", paramLabel = "FUNCTION", description = "Its name, without the @.")
    @Nullable
    String function;

    @Mixin
    FilterFlags filter = new FilterFlags();

    @Mixin
    LimitFlag limit = new LimitFlag();

    public HistoryCommand(Console console) {
        super(console);
    }

    @Override
    protected void checkUsage() {
        filter.module = module == null ? filter.module : module;
        filter.function = function == null ? filter.function : function;
        if (filter.module == null && filter.function == null) {
            throw new Refusal("name a module, or a function with --function");
        }
    }

    @Override
    protected int run(Client client) throws IOException {
        Table<HistoryPoint> table = new Table<HistoryPoint>()
                .right("BATCH", point -> Long.toString(point.batch()))
                .text("LABEL", HistoryPoint::label)
                .text("SUBMITTED", point -> Cells.time(point.createdAt()))
                .text("OPTIONS", point -> Cells.options(point.options()))
                .text("MODULE", HistoryPoint::module)
                .text("STATE", point -> point.deleted() ? "inlined or deleted" : point.state())
                .figures(HistoryPoint::figures)
                .text("FINGERPRINT", HistoryPoint::fingerprint)
                .text("FUNCTION", HistoryPoint::demangled);
        return printList(client.list(filter.narrow(Route.to("/history")), limit.value(), HistoryPoint.class), table);
    }
}
