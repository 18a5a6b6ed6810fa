package dev.irmill.cli.tools;

import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Names;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.Tracing;
import java.io.PrintStream;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints the progress of passes under the headings that scripts written for LLVM look for. */
final class TracePrinter implements Tracing.Listener {
    private final PrintStream err;
    private final boolean printChanges;
    private final Set<String> functions;

    /** With no functions named, the changes of all are printed. */
    TracePrinter(PrintStream err, boolean printChanges, Set<String> functions) {
        this.err = err;
        this.printChanges = printChanges;
        this.functions = functions;
    }

    void printStart(IrModule module) {
        if (printChanges) {
            err.println("*** IR Dump At Start ***");
            module.definitions().stream().filter(this::isShown).forEach(this::print);
        }
    }

    @Override
    public void changed(String pass, int step, Function function) {
        if (!isShown(function)) {
            return;
        }
        String verb = function.isDeclaration() ? "Deleted" : "Dump";
        err.println("*** IR " + verb + " After " + pass + " on " + Names.display(function.name()) + " ***");
        if (!function.isDeclaration()) {
            print(function);
        }
    }

    @Override
    public void lowered(String pass, Function function, String listing) {
        if (isShown(function)) {
            err.println("*** IR Dump After " + pass + " on " + Names.display(function.name()) + " ***");
            err.println(listing.strip());
        }
    }

    @Override
    public void bisected(int number, String pass, @Nullable Function function, boolean runs) {
        String unit = function == null ? "[module]" : Names.display(function.name());
        err.println("BISECT: " + (runs ? "" : "NOT ") + "running pass (" + number + ") " + pass + " on " + unit);
    }

    private boolean isShown(Function function) {
        return printChanges && (functions.isEmpty() || functions.contains(Names.display(function.name())));
    }

    private void print(Function function) {
        err.println(IrPrinter.toText(function).strip());
    }
}
