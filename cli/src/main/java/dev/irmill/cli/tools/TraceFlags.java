package dev.irmill.cli.tools;

import dev.irmill.ir.IrModule;
import dev.irmill.opt.Tracing;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for watching passes, in the optimizer or in a back end. */
final class TraceFlags {
    @Option(
            names = {"-verify-each", "-verify-machineinstrs"},
            description = "Verify each function after every pass that changes it.")
    boolean verifyEach;

    @Option(
            names = {"-print-changed", "-print-changed=quiet", "-print-changed=verbose"},
            description = "Print a function to standard error after every pass that changes it.")
    boolean printChanged;

    @Option(
            names = "-filter-print-funcs",
            paramLabel = "NAME",
            split = ",",
            description = "Print the changes of these functions only.")
    List<String> printedFunctions = new ArrayList<>();

    @Option(
            names = "-opt-bisect-limit",
            paramLabel = "N",
            description = "Skip every run of a pass after the first N, and list the runs; -1 only lists them.")
    @Nullable
    Integer bisectLimit;

    Tracing of(IrModule module, PrintStream err) {
        if (!printChanged && bisectLimit == null) {
            return new Tracing(verifyEach, Tracing.NO_LIMIT, null);
        }
        TracePrinter printer = new TracePrinter(err, printChanged, Set.copyOf(printedFunctions));
        printer.printStart(module);
        if (bisectLimit == null) {
            return new Tracing(verifyEach, Tracing.NO_LIMIT, printer);
        }
        return new Tracing(verifyEach, bisectLimit < 0 ? Integer.MAX_VALUE : bisectLimit, printer);
    }
}
