package dev.irmill.cli.console;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** One of irmill's commands. It returns an exit code from {@link Console}, or throws a {@link Refusal}. */
public abstract class Subcommand implements Callable<Integer> {
    protected final Console console;

    @Mixin
    private CommonFlags common = new CommonFlags();

    protected Subcommand(Console console) {
        this.console = console;
    }

    public final Diagnostics diagnostics() {
        return new Diagnostics(console, showsStackTraces());
    }

    protected boolean showsStackTraces() {
        return common.stackTrace();
    }

    @Override
    public abstract Integer call() throws IOException, InterruptedException;
}
