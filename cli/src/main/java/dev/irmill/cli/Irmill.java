package dev.irmill.cli;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Diagnostics;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.tools.LlvmSpelling;
import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.Failure;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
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
    public static void main(String[] arguments) {
        System.exit(run(Console.system(), arguments));
    }

    /** Runs one command line, and returns its exit code. */
    public static int run(Console console, String... arguments) {
        CommandLine line = new CommandLine(new Irmill());
        String name = arguments.length == 0 ? "" : arguments[0];
        Commands.addTo(line, name, console);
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
        if (console.out().checkError() && exitCode != Console.REFUSED) {
            new Diagnostics(console, false).error("irmill", "cannot write to standard output");
            return Console.REFUSED;
        }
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
