package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the two passes do with a strict constrained call that is proved to raise nothing. Instsimplify takes its uses
 * away and leaves it behind, since it erases only what is trivially dead. Instcombine erases it, also when it loses its
 * last use after it was visited.
 */
public final class StrictCalls {
    private final Rewriter rewriter;
    private final ConstrainedCalls constrained;
    private final List<Instruction> kept = new ArrayList<>();

    public StrictCalls(Rewriter rewriter, ConstrainedCalls constrained) {
        this.rewriter = rewriter;
        this.constrained = constrained;
    }

    public static boolean isOne(Instruction instruction) {
        return instruction.opcode() == Opcode.CALL
                && instruction.intrinsic() == Intrinsic.EXPERIMENTAL_CONSTRAINED
                && Effects.isStrict(instruction);
    }

    public @Nullable Value simplify(Instruction call) {
        Value result = call.isUnused() ? null : replacement(call);
        if (result == null) {
            return null;
        }
        call.copy().insertBefore(call);
        return result;
    }

    public @Nullable Value combine(Instruction call) {
        Value result = replacement(call);
        if (result != null) {
            return result;
        }
        kept.add(call);
        if (call.isUnused()) {
            rewriter.context()
                    .missed(call, "constrained-unused", () -> "a strict call stays, since it may raise an exception");
        }
        return null;
    }

    /** Goes from last to first, so that a chain of calls goes at once. */
    public void eraseUnused() {
        rewriter.facts().setSite(null);
        while (!kept.isEmpty()) {
            Instruction call = kept.remove(kept.size() - 1);
            if (!call.isErased() && call.isUnused() && replacement(call) != null) {
                rewriter.erase(call);
                rewriter.eraseReleased();
            }
        }
    }

    /** Counts as fired, so the caller must use it. */
    private @Nullable Value replacement(Instruction call) {
        return constrained.replacement(call, rewriter);
    }
}
