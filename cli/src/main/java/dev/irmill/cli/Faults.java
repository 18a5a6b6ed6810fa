package dev.irmill.cli;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Diagnostics;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Tells the user why a command did not run to its end, and gives the exit code for it. */
final class Faults {
    private Faults() {}

    static int reportUsage(Console console, String command, RuntimeException wrong) {
        new Diagnostics(console, false).error(command, String.valueOf(wrong.getMessage()));
        console.err().println("note: " + command + " --help lists what it takes");
        return Console.REFUSED;
    }

    static int report(Subcommand command, Exception thrown) {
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
}
