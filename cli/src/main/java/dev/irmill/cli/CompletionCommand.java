package dev.irmill.cli;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Subcommand;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print a script for bash and zsh: source <(irmill completion).")
final class CompletionCommand extends Subcommand {
    private final Supplier<CommandLine> everyCommand;

    CompletionCommand(Console console, Supplier<CommandLine> everyCommand) {
        super(console);
        this.everyCommand = everyCommand;
    }

    @Override
    public Integer call() {
        console.out().print(AutoComplete.bash("irmill", everyCommand.get()));
        return Console.OK;
    }
}
