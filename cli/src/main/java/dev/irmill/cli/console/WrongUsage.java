package dev.irmill.cli.console;

/** A command line that cannot be read. The report adds where to find the command's help. */
public final class WrongUsage extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WrongUsage(String message) {
        super(message);
    }
}
