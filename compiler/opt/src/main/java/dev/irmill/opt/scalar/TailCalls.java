package dev.irmill.opt.scalar;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayList;
import java.util.List;

/**
 * The {@code tailcallelim} pass: marks calls that cannot touch the caller's frame, so that a back end can jump instead,
 * and makes a loop of {@link TailRecursion}.
 */
public final class TailCalls {
    private TailCalls() {}

    public static boolean run(Function function, PassContext context) {
        List<Instruction> candidates = new ArrayList<>();
        List<Instruction> recursive = new ArrayList<>(0);
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.opcode() == Opcode.ALLOCA || (at.opcode().isCall() && needsFrame(at))) {
                    return false;
                }
                if (at.opcode() == Opcode.CALL && at.intrinsic() == Intrinsic.NONE && isLast(at)) {
                    candidates.add(at);
                }
                if (at.opcode() == Opcode.CALL && at.calledFunction() == function) {
                    recursive.add(at);
                }
            }
        }
        for (Argument argument : function.arguments()) {
            if (argument.attributes().has(Attr.BYVAL) || argument.attributes().has(Attr.INALLOCA)) {
                return false;
            }
        }
        if ("true".equals(function.attributes().function().string("disable-tail-calls"))) {
            return false;
        }
        boolean looped = TailRecursion.eliminate(function, recursive, context);
        if (looped) {
            candidates.removeIf(call -> call.isErased() || !isLast(call));
        }
        for (Instruction call : candidates) {
            call.addFlags(Flags.TAIL);
            context.fired(Rewrite.MARK_TAIL_CALL);
        }
        return looped || !candidates.isEmpty();
    }

    private static boolean needsFrame(Instruction call) {
        return call.callHas(Attr.RETURNS_TWICE) || Effects.revealsFrame(call);
    }

    /** Whether an unmarked call is followed by a return, at once or after a jump. */
    private static boolean isLast(Instruction call) {
        Instruction end = call.block().terminator();
        if (call.next() != end || (call.flags() & (Flags.TAIL | Flags.MUST_TAIL | Flags.NO_TAIL)) != 0) {
            return false;
        }
        return (end.opcode() == Opcode.BR ? end.successor(0).firstNonPhi() : end).opcode() == Opcode.RET;
    }
}
