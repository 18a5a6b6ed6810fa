package dev.irmill.cli.console;

import picocli.CommandLine.Option;

/** The flags that every command takes. */
public final class CommonFlags {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 1000,
            description = "Show this help.")
    boolean help;

    @Option(names = "--stack-trace", order = 999, description = "Show the stack trace of an internal error.")
    boolean stackTrace;

    public boolean stackTrace() {
        return stackTrace;
    }
}
