package dev.irmill.opt.coro;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Types;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.flow.Branches;

/**
 * A place where a coroutine suspends. Its block ends in a switch with three edges, each through a block of its own. The
 * running code takes the first. The others stand for a later call, and only say where that goes on.
 *
 * @param save before which the frame must be ready to be resumed
 */
record Suspension(Instruction save, boolean isFinal, Block block, Block resumed, Block destroyed) {
    /** The successor that the running code takes. */
    static final int SUSPENDING = 0;

    /** What {@code llvm.coro.suspend} gives on each edge. */
    private static final int[] OUTCOMES = {-1, 0, 1};

    /** Replaces a call of {@code llvm.coro.suspend}. This may leave an unreachable block. */
    static Suspension replace(Instruction suspend) {
        Types types = suspend.type().types();
        Block block = suspend.block();
        Block rest = CfgEdits.splitBefore(suspend);
        Instruction end = rest.terminator();
        boolean onlySwitches =
                suspend.next() == end && end.is(Opcode.SWITCH) && end.operand(0) == suspend && suspend.hasOneUse();
        Instruction outcome = Instructions.phi(types.i8());
        Block[] edges = new Block[OUTCOMES.length];
        for (int i = 0; i < edges.length; i++) {
            ConstantInt value = types.i8().constant(OUTCOMES[i]);
            Block target = onlySwitches ? end.successor(Branches.takenSlot(end, value)) : rest;
            edges[i] = new Block(null);
            edges[i].placeBefore(rest);
            edges[i].append(Instructions.br(types, target)).setLocation(suspend.location());
            CfgEdits.copyPhiEntries(target, rest, edges[i]);
            outcome.addIncoming(value, edges[i]);
        }
        Instruction fork = Instructions.switchOn(types.i8().constant(OUTCOMES[SUSPENDING]), edges[SUSPENDING]);
        for (int i = SUSPENDING + 1; i < edges.length; i++) {
            fork.addCase(types.i8().constant(OUTCOMES[i]), edges[i]);
        }
        block.terminator().erase();
        block.append(fork).setLocation(suspend.location());
        Instruction save = suspend.operand(0) instanceof Instruction given ? given : fork;
        boolean isFinal = ((ConstantInt) suspend.operand(1)).isOne();
        suspend.replaceWith(onlySwitches ? types.i8().poison() : rest.prepend(outcome));
        return new Suspension(save, isFinal, block, edges[1], edges[2]);
    }
}
