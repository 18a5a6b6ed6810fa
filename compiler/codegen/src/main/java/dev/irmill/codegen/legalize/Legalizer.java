package dev.irmill.codegen.legalize;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.flow.ConstantQueries;
import java.util.List;

/**
 * Rewrites a function until a target's selector can take each instruction as it stands. Different threads may run it on
 * different functions. A function with nothing to rewrite costs one walk.
 *
 * <p>Afterwards:
 *
 * <ul>
 *   <li>Integers have 1, 8, 16, 32 or 64 bits. An {@code i1} is only combined by logic, extended, selected and tested.
 *   <li>Floating-point arithmetic is in the target's formats. An {@code fp128} is only moved.
 *   <li>Vectors fit registers, and are only moved, or are operands of what the target selects.
 *   <li>Aggregates are flat structs: results of calls, landing pads and {@code cmpxchg}, which only
 *       {@code extractvalue} reads, and operands of {@code ret}, built right before it (or given by a {@code musttail}
 *       call).
 *   <li>The only constant expression is a symbol plus an offset.
 *   <li>Arguments and results are in the pieces that the calling convention assigns to registers, one by one.
 *   <li>The only intrinsics are those that the target selects.
 * </ul>
 *
 * <p>There are two kinds of rewrite. An <em>expansion</em> replaces one instruction by others, in any types; what it
 * makes is looked at in turn. A <em>splitter</em> replaces all values of some types by their parts at once. So the
 * product of two {@code <2 x i128>} with an overflow check is expanded to plain arithmetic, then split into lanes, then
 * into limbs, and no rewrite needs to know of another.
 */
public final class Legalizer {
    private final Legality target;

    public Legalizer(Legality target) {
        this.target = target;
    }

    /**
     * An instruction that must be refused is noted and dropped, so that later ones are looked at too. A refusal that
     * cannot be stepped over is thrown.
     */
    public void run(Function function, Refusals refusals) {
        ConstantQueries.settle(function);
        CfgEdits.removeUnreachable(function);
        Emitter emit = new Emitter(function, target, refusals);
        Expander expander = new Expander(emit);
        int left = expander.run();
        boolean split = left != 0;
        if ((left & Emitter.AGGREGATES) != 0) {
            new AggregateSplitter(emit).run();
            left = expander.run();
        }
        if ((left & Emitter.VECTORS) != 0) {
            new VectorSplitter(emit).run();
            left = expander.run();
        }
        if ((left & Emitter.INTEGERS) != 0) {
            new IntegerSplitter(emit).run();
            expander.run();
        }
        if (split) {
            removeUnusedParts(function);
        }
    }

    private static void removeUnusedParts(Function function) {
        List<Block> blocks = function.blocks();
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Instruction at = blocks.get(i).last();
            while (at != null) {
                Instruction previous = at.previous();
                boolean removable = at.opcode().isPure() || (at.is(Opcode.LOAD) && at.isSimpleAccess());
                if (at.isUnused() && removable && !StrictFloat.isStrict(at)) {
                    at.erase();
                }
                at = previous;
            }
        }
    }
}
