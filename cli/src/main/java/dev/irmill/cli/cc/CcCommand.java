package dev.irmill.cli.cc;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** Lists {@code cc} and {@code c++} in the help. The launcher runs them itself, without a JVM. */
@Command(
        name = "cc",
        description = "Stand in for clang or clang++ in a build: make CC=\"irmill cc\" CXX=\"irmill c++\".")
public final class CcCommand extends Subcommand {
    @Unmatched
    List<String> arguments = new ArrayList<>();

    public CcCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        throw new Refusal("cc and c++ run only through the launcher, bin/irmill");
    }
}
