package dev.irmill.cli;

import dev.irmill.cli.cc.CcCommand;
import dev.irmill.cli.cc.ResidentCommand;
import dev.irmill.cli.cc.StopCommand;
import dev.irmill.cli.compile.CancelCommand;
import dev.irmill.cli.compile.CompileCommand;
import dev.irmill.cli.compile.DeleteCommand;
import dev.irmill.cli.compile.DownloadCommand;
import dev.irmill.cli.compile.RetryCommand;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.history.BatchesCommand;
import dev.irmill.cli.history.CompareCommand;
import dev.irmill.cli.history.DiffCommand;
import dev.irmill.cli.history.ExportCommand;
import dev.irmill.cli.history.FindCommand;
import dev.irmill.cli.history.HistoryCommand;
import dev.irmill.cli.history.ReplayCommand;
import dev.irmill.cli.history.ShowCommand;
import dev.irmill.cli.reduce.ReduceCommand;
import dev.irmill.cli.tools.CheckPassCommand;
import dev.irmill.cli.tools.LlcCommand;
import dev.irmill.cli.tools.OptCommand;
import dev.irmill.cli.tools.ProveRulesCommand;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine;

/** The table of commands. */
final class Commands {
    /** Every command, in the order of the help. */
    private static final Map<String, Function<Console, Subcommand>> BY_NAME = new LinkedHashMap<>();

    static {
        BY_NAME.put("compile", CompileCommand::new);
        BY_NAME.put("cc", CcCommand::new);
        BY_NAME.put("c++", CcCommand::new);
        BY_NAME.put("stop", StopCommand::new);
        BY_NAME.put("resident", ResidentCommand::new);
        BY_NAME.put("serve", ServeCommand::new);
        BY_NAME.put("batches", BatchesCommand::new);
        BY_NAME.put("show", ShowCommand::new);
        BY_NAME.put("download", DownloadCommand::new);
        BY_NAME.put("compare", CompareCommand::new);
        BY_NAME.put("diff", DiffCommand::new);
        BY_NAME.put("replay", ReplayCommand::new);
        BY_NAME.put("find", FindCommand::new);
        BY_NAME.put("history", HistoryCommand::new);
        BY_NAME.put("export", ExportCommand::new);
        BY_NAME.put("cancel", CancelCommand::new);
        BY_NAME.put("retry", RetryCommand::new);
        BY_NAME.put("delete", DeleteCommand::new);
        BY_NAME.put("opt", OptCommand::new);
        BY_NAME.put("llc", LlcCommand::new);
        BY_NAME.put("check-pass", CheckPassCommand::new);
        BY_NAME.put("prove-rules", ProveRulesCommand::new);
        BY_NAME.put("reduce", ReduceCommand::new);
        BY_NAME.put("completion", console -> new CompletionCommand(console, () -> all(console)));
    }

    private Commands() {}

    private static CommandLine all(Console console) {
        CommandLine line = new CommandLine(new RootCommand());
        addTo(line, "", console);
        return line;
    }

    /** Adds the command of this name, or all of them if there is none. */
    static void addTo(CommandLine line, String name, Console console) {
        BY_NAME.forEach((each, create) -> {
            if (each.equals(name) || !BY_NAME.containsKey(name)) {
                line.addSubcommand(each, create.apply(console));
            }
        });
    }
}
