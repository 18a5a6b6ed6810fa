package dev.irmill.opt.debug;

import dev.irmill.ir.EditJournal;
import dev.irmill.ir.Function;
import dev.irmill.ir.debug.Records;
import dev.irmill.opt.pass.PassContext;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stands around one run of a pass on a function with debug information.
 *
 * <p>The IR's own edits keep records in their places. What is left is done here, after the pass: values that it erased
 * are salvaged or given up, and variables whose stores it erased are hidden. A pass that is not listed below may also
 * copy, skip or change code in ways that no record follows, so a {@link Precaution} is taken against it.
 */
public final class RecordKeeper {
    /**
     * These copy code only through {@code BlockDuplicator} or the inliner, skip a block only by erasing it, and report
     * each value that they alter.
     */
    private static final Set<String> CAREFUL = Set.of(
            "sroa",
            "instcombine",
            "aggressive-instcombine",
            "instsimplify",
            "simplifycfg",
            "gvn",
            "sccp",
            "jump-threading",
            "loop-rotate",
            "licm",
            "dse",
            "adce",
            "inline",
            "always-inline",
            "function-attrs",
            "globalopt",
            "globaldce",
            "lower-constant-intrinsics",
            "verify");

    /** When these erase a write, memory holds the same as it would have, or its variable is in memory no longer. */
    private static final Set<String> KEEPING_MEMORY =
            Set.of("sroa", "simplifycfg", "sccp", "gvn", "jump-threading", "loop-rotate", "inline");

    private final Function function;
    private final int firstNewId;
    private final EditJournal journal;
    private final @Nullable Precaution precaution;

    private RecordKeeper(PassContext context, String pass) {
        this.function = context.function();
        this.firstNewId = function.valueCount();
        this.journal = new EditJournal(!KEEPING_MEMORY.contains(pass));
        this.precaution = CAREFUL.contains(pass) ? null : context.get(Precaution.ANALYSIS);
        function.setJournal(journal);
    }

    /** Null if the function has no debug information. */
    public static @Nullable RecordKeeper before(String pass, PassContext context) {
        Function function = context.function();
        return Records.concern(function) && !function.isDeclaration() ? new RecordKeeper(context, pass) : null;
    }

    public void after(boolean changed) {
        if (changed && !function.isDeclaration()) {
            if (precaution != null) {
                precaution.take(journal);
            }
            if (journal.hasErasedWrites()) {
                ErasedWrites.hideVariables(function, journal, firstNewId);
            }
            Records.settle(function, journal);
        }
        function.setJournal(null);
    }
}
