package dev.irmill.codegen.demand;

import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.log.PassLog;
import java.util.ArrayList;
import java.util.List;

/**
 * Reports the calls that were meant to be optimized away and are still there: those of functions with
 * {@code "dontcall-error"} or {@code "dontcall-warn"}, with which {@code _FORTIFY_SOURCE} finds overflows at compile
 * time.
 */
public final class ForbiddenCalls {
    private static final String ERROR = "dontcall-error";
    private static final String WARNING = "dontcall-warn";

    private ForbiddenCalls() {}

    /** Whether any function of the module is marked. If none is, {@link #check} has nothing to find. */
    public static boolean existIn(IrModule module) {
        for (Function function : module.functions()) {
            AttributeSet attributes = function.attributes().function();
            if (attributes.string(ERROR) != null || attributes.string(WARNING) != null) {
                return true;
            }
        }
        return false;
    }

    /** Checks a function that has lost its unreachable blocks. */
    public static void check(Function caller, PassLog log) {
        List<String> errors = new ArrayList<>();
        for (Block block : caller.blocks()) {
            for (Instruction at : block) {
                Function callee = at.opcode().isCall() ? at.calledFunction() : null;
                if (callee != null) {
                    errors.addAll(complaints(caller, callee, ERROR));
                    complaints(caller, callee, WARNING).forEach(log::warn);
                }
            }
        }
        if (!errors.isEmpty()) {
            throw CompileException.invalid(String.join("; ", errors));
        }
    }

    private static List<String> complaints(Function caller, Function callee, String attribute) {
        String note = callee.attributes().function().string(attribute);
        if (note == null) {
            return List.of();
        }
        String text = "function " + caller + " calls " + callee + ", which is marked \"" + attribute + "\"";
        return List.of(note.isEmpty() ? text : text + ": " + note);
    }
}
