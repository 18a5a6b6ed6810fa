package dev.irmill.codegen.legalize;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;

/**
 * Marks the plain floating-point instructions that stand for constrained calls. A selector must not delete, fold, merge
 * or move one, because it reads the rounding mode and may raise an exception flag.
 */
public final class StrictFloat {
    static final int STRICT = Flags.VOLATILE;
    static final int SIGNALING = Flags.EXACT;

    private StrictFloat() {}

    /** For arithmetic, conversions, compares and calls of intrinsics. */
    public static boolean isStrict(Instruction instruction) {
        return instruction.has(STRICT);
    }

    /** Whether an {@code fcmp} raises the invalid flag for a quiet NaN too. */
    public static boolean isSignaling(Instruction compare) {
        return compare.has(STRICT | SIGNALING);
    }
}
