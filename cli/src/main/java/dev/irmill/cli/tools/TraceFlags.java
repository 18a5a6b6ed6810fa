package dev.irmill.cli.tools;

import dev.irmill.ir.IrModule;
import dev.irmill.opt.Tracing;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The flags for watching passes, in the optimizer or in a back end. */
final class TraceFlags {
    private static final Flag VERIFY_EACH = Flag.toggle(
            "Verify each function after every pass that changes it.", "-verify-each", "-verify-machineinstrs");
    private static final Flag PRINT_CHANGED = Flag.toggle(
            "Print a function to standard error after every pass that changes it.",
            "-print-changed",
            "-print-changed=quiet",
            "-print-changed=verbose");
    private static final Flag PRINTED_FUNCTIONS =
            Flag.withValue("NAME[,NAME...]", "Print the changes of these functions only.", "-filter-print-funcs");
    private static final Flag BISECT_LIMIT = Flag.withValue(
            "N",
            "Skip every run of a pass after the first N, and list the runs; -1 only lists them.",
            "-opt-bisect-limit");

    static final List<Flag> ALL = List.of(VERIFY_EACH, PRINT_CHANGED, PRINTED_FUNCTIONS, BISECT_LIMIT);

    private final boolean verifyEach;
    private final boolean printChanged;
    private final List<String> printedFunctions;
    private final @Nullable Integer bisectLimit;

    TraceFlags(ToolArguments arguments) {
        verifyEach = arguments.isOn(VERIFY_EACH);
        printChanged = arguments.isOn(PRINT_CHANGED);
        printedFunctions = arguments.items(PRINTED_FUNCTIONS);
        bisectLimit = arguments.number(BISECT_LIMIT);
    }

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
