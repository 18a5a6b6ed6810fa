package dev.irmill.opt.scalar;

import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;

/**
 * The {@code adce} pass: everything is dead until something with an effect is shown to need it. That also removes
 * cycles, such as a counter that only feeds itself, which use counts never reveal.
 */
public final class DeadCode {
    private DeadCode() {}

    public static boolean run(Function function, PassContext context) {
        boolean[] live = new boolean[function.valueCount()];
        Instruction[] work = new Instruction[function.instructionCount()];
        int marked = 0;
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (Effects.hasSideEffects(at) && !Effects.isTriviallyDead(at)) {
                    live[at.id()] = true;
                    work[marked++] = at;
                }
            }
        }
        for (int next = 0; next < marked; next++) {
            Instruction user = work[next];
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) instanceof Instruction used && !live[used.id()]) {
                    live[used.id()] = true;
                    work[marked++] = used;
                }
            }
        }
        if (marked == work.length) {
            return false;
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!live[at.id()]) {
                    at.erase();
                }
            }
        }
        context.fired(Rewrite.DEAD_CODE);
        return true;
    }
}
