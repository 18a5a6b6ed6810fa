package dev.irmill.cli;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Diagnostics;
import dev.irmill.cli.console.WrongUsage;
import dev.irmill.cli.tools.LlcCommand;
import dev.irmill.cli.tools.ModuleTool;
import dev.irmill.cli.tools.OptCommand;
import java.io.IOException;
import java.util.List;

/** The entry point. */
public final class Irmill {
    private Irmill() {}

    public static void main(String[] arguments) {
        int exitCode = run(Console.system(), arguments);
        if (arguments.length > 0 && isTool(arguments[0])) {
            // A tool leaves nothing to clean up, and an orderly exit first sets up the JDK's logging.
            Runtime.getRuntime().halt(exitCode);
        }
        System.exit(exitCode);
    }

    /** Runs one command line, and returns its exit code. */
    public static int run(Console console, String... arguments) {
        String name = arguments.length == 0 ? "" : arguments[0];
        int exitCode = isTool(name) ? runTool(console, name, arguments) : RootCommand.run(console, name, arguments);
        if (console.out().checkError() && exitCode != Console.REFUSED) {
            new Diagnostics(console, false).error("irmill", "cannot write to standard output");
            return Console.REFUSED;
        }
        return exitCode;
    }

    private static boolean isTool(String name) {
        return name.equals("opt") || name.equals("llc");
    }

    /** The tools read their own flags, and need picocli only for their help. */
    private static int runTool(Console console, String name, String[] arguments) {
        ModuleTool tool = name.equals("opt") ? new OptCommand(console) : new LlcCommand(console);
        try {
            boolean hasWork = tool.accept(List.of(arguments).subList(1, arguments.length));
            return hasWork ? tool.call() : RootCommand.run(console, name, name, "--help");
        } catch (WrongUsage wrong) {
            return Faults.reportUsage(console, "irmill " + name, wrong);
        } catch (IOException | InterruptedException | RuntimeException thrown) {
            return Faults.report(tool, thrown);
        }
    }
}
