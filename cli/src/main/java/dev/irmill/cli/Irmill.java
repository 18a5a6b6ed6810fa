package dev.irmill.cli;

import dev.irmill.cli.compile.CancelCommand;
import dev.irmill.cli.compile.CompileCommand;
import dev.irmill.cli.compile.DeleteCommand;
import dev.irmill.cli.compile.DownloadCommand;
import dev.irmill.cli.compile.RetryCommand;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Diagnostics;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.history.BatchesCommand;
import dev.irmill.cli.history.CompareCommand;
import dev.irmill.cli.history.DiffCommand;
import dev.irmill.cli.history.ExportCommand;
import dev.irmill.cli.history.FindCommand;
import dev.irmill.cli.history.HistoryCommand;
import dev.irmill.cli.history.ReplayCommand;
import dev.irmill.cli.history.ShowCommand;
import dev.irmill.cli.tools.CheckPassCommand;
import dev.irmill.cli.tools.LlcCommand;
import dev.irmill.cli.tools.LlvmSpelling;
import dev.irmill.cli.tools.OptCommand;
import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.Failure;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;

/** The entry point. It sets up only the command that was named, since reading annotations is most of a short run. */
@Command(
        name = "irmill",
        description = "An optimizing LLVM IR compiler that remembers what each pass did.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nirmill COMMAND --help describes a command.",
        mixinStandardHelpOptions = true,
        versionProvider = Irmill.class)
public final class Irmill implements IVersionProvider {
    /** Every command, in the order of the help. */
    private static final Map<String, Function<Console, Subcommand>> COMMANDS = new LinkedHashMap<>();

    static {
        COMMANDS.put("compile", CompileCommand::new);
        COMMANDS.put("serve", ServeCommand::new);
        COMMANDS.put("batches", BatchesCommand::new);
        COMMANDS.put("show", ShowCommand::new);
        COMMANDS.put("download", DownloadCommand::new);
        COMMANDS.put("compare", CompareCommand::new);
        COMMANDS.put("diff", DiffCommand::new);
        COMMANDS.put("replay", ReplayCommand::new);
        COMMANDS.put("find", FindCommand::new);
        COMMANDS.put("history", HistoryCommand::new);
        COMMANDS.put("export", ExportCommand::new);
        COMMANDS.put("cancel", CancelCommand::new);
        COMMANDS.put("retry", RetryCommand::new);
        COMMANDS.put("delete", DeleteCommand::new);
        COMMANDS.put("opt", OptCommand::new);
        COMMANDS.put("llc", LlcCommand::new);
        COMMANDS.put("check-pass", CheckPassCommand::new);
    }

    public static void main(String[] arguments) {
        System.exit(run(Console.system(), arguments));
    }

    /** Runs one command line, and returns its exit code. */
    public static int run(Console console, String... arguments) {
        CommandLine line = new CommandLine(new Irmill());
        String name = arguments.length == 0 ? "" : arguments[0];
        COMMANDS.forEach((each, create) -> {
            if (each.equals(name) || !COMMANDS.containsKey(name)) {
                line.addSubcommand(each, create.apply(console));
            }
        });
        line.setOut(new PrintWriter(new OutputStreamWriter(console.out(), StandardCharsets.UTF_8), true));
        line.setErr(new PrintWriter(new OutputStreamWriter(console.err(), StandardCharsets.UTF_8), true));
        line.setExpandAtFiles(false);
        line.setPosixClusteredShortOptionsAllowed(false);
        line.setOverwrittenOptionsAllowed(true);
        line.setToggleBooleanFlags(false);
        line.setUsageHelpWidth(110);
        line.setUsageHelpLongOptionsMaxWidth(30);
        line.setParameterExceptionHandler((wrong, words) -> reportUsage(console, wrong));
        line.setExecutionExceptionHandler((thrown, failed, parsed) -> report(failed.getCommand(), thrown));
        if (arguments.length == 0) {
            line.usage(line.getErr());
            return Console.REFUSED;
        }
        boolean isLlvmTool = name.equals("opt") || name.equals("llc");
        int exitCode = line.execute(isLlvmTool ? LlvmSpelling.normalize(arguments) : arguments);
        console.out().flush();
        return exitCode;
    }

    private static int reportUsage(Console console, ParameterException wrong) {
        String command = wrong.getCommandLine().getCommandSpec().qualifiedName();
        new Diagnostics(console, false).error(command, String.valueOf(wrong.getMessage()));
        console.err().println("note: " + command + " --help lists what it takes");
        return Console.REFUSED;
    }

    private static int report(Subcommand command, Exception thrown) {
        Throwable cause = thrown instanceof UncheckedIOException unchecked ? unchecked.getCause() : thrown;
        if (cause instanceof IOException failure) {
            command.diagnostics().error("irmill", Refusal.describe(failure));
            return Console.REFUSED;
        }
        if (cause instanceof Refusal || cause instanceof CompileException) {
            command.diagnostics().error("irmill", String.valueOf(cause.getMessage()));
            return Console.REFUSED;
        }
        command.diagnostics().failure("irmill", Failure.of(CompileException.during("the command", null, thrown)));
        return Console.FAILED;
    }

    @Override
    public String[] getVersion() {
        String version = Irmill.class.getPackage().getImplementationVersion();
        return new String[] {"irmill " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
}
