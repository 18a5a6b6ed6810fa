package dev.irmill.cli;

import dev.irmill.cli.console.Console;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;

/** Reads a command line with picocli. It sets up only the command that was named, since reading annotations is slow. */
@Command(
        name = "irmill",
        description = "An optimizing LLVM IR compiler that remembers what each pass did.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nirmill COMMAND --help describes a command.",
        mixinStandardHelpOptions = true,
        versionProvider = RootCommand.class)
final class RootCommand implements IVersionProvider {
    static int run(Console console, String name, String... arguments) {
        CommandLine line = new CommandLine(new RootCommand());
        Commands.addTo(line, name, console);
        line.setOut(new PrintWriter(new OutputStreamWriter(console.out(), StandardCharsets.UTF_8), true));
        line.setErr(new PrintWriter(new OutputStreamWriter(console.err(), StandardCharsets.UTF_8), true));
        line.setExpandAtFiles(false);
        line.setPosixClusteredShortOptionsAllowed(false);
        line.setOverwrittenOptionsAllowed(true);
        line.setToggleBooleanFlags(false);
        line.setUsageHelpWidth(110);
        line.setUsageHelpLongOptionsMaxWidth(30);
        line.setParameterExceptionHandler((wrong, words) -> Faults.reportUsage(
                console, wrong.getCommandLine().getCommandSpec().qualifiedName(), wrong));
        line.setExecutionExceptionHandler((thrown, failed, parsed) -> Faults.report(failed.getCommand(), thrown));
        if (arguments.length == 0) {
            line.usage(line.getErr());
            return Console.REFUSED;
        }
        return line.execute(arguments);
    }

    @Override
    public String[] getVersion() {
        String version = RootCommand.class.getPackage().getImplementationVersion();
        return new String[] {"irmill " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
}
