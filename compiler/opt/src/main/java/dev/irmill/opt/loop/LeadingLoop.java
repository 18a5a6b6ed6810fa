package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Sum;
import dev.irmill.opt.ssa.Phis;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A new loop that does most of a counted loop's iterations, several at a time, and leaves the rest to the old one.
 *
 * <pre>
 * preheader:  covered = trips, rounded down to a multiple of the factor;  if (covered == 0) goto rest
 * setup:      if (!safe) goto rest
 * header:     ...;  index += factor;  if (index != covered) goto header
 * middle:     if (covered == trips) goto exit
 * rest:       the old loop, from where the new one stopped
 * </pre>
 */
public final class LeadingLoop {
    private final LoopBody body;
    private final int factor;
    private final Block rest;
    private final Block setup = new Block(null);
    private final Block header = new Block(null);
    private final Block middle = new Block(null);
    private final Expander before;
    private final Expander after;
    private final Value covered;
    private final @Nullable Value trips;
    private final Instruction index;

    /** @param leavesOne whether the old loop must do at least one iteration */
    public LeadingLoop(LoopBody body, Sum backEdges, int factor, boolean leavesOne) {
        this.body = body;
        this.factor = factor;
        Block preheader = body.entering();
        Types types = preheader.function().types();
        rest = CfgEdits.splitEdge(preheader, 0);
        for (Block block : List.of(setup, header, middle)) {
            block.placeBefore(rest);
        }
        Instruction jump = preheader.terminator();
        Expander counting = new Expander(jump);
        IrBuilder builder = counting.builder();
        // The greatest count of a type wraps to no trips at all, and so goes to the old loop.
        Sum count = backEdges.type().width() < Integer.SIZE ? backEdges.resized(types.i32(), false) : backEdges;
        Value available = counting.value(count.plus(leavesOne ? 0 : 1).resized(types.i64(), false));
        trips = leavesOne ? null : available;
        covered = Integer.bitCount(factor) == 1
                ? builder.binary(Opcode.AND, available, -factor)
                : builder.binary(Opcode.SUB, available, builder.binary(Opcode.UREM, available, factor));
        branch(preheader, builder.compare(Predicate.UGT, available, factor - 1), setup, rest);
        before = new Expander(jumpFrom(setup, header));
        after = new Expander(jumpFrom(middle, rest));
        index = header.append(Instructions.phi(types.i64()));
        index.addIncoming(types.i64().zero(), setup);
    }

    private Instruction jumpFrom(Block block, Block target) {
        Instruction jump = block.append(Instructions.br(block.function().types(), target));
        jump.setLocation(body.latch().terminator().location());
        return jump;
    }

    /** Writes before the new loop. */
    public Expander before() {
        return before;
    }

    /** Writes after the new loop. */
    public Expander after() {
        return after;
    }

    /** The header's predecessor outside the new loop. */
    public Block setup() {
        return setup;
    }

    /** The new loop's first block, which so far has only the index. */
    public Block header() {
        return header;
    }

    /** How many of the old loop's iterations are done when one of the new loop starts. */
    public Value index() {
        return index;
    }

    /** How many the new loop does in all. */
    public Sum covered() {
        return Expander.sumOf(covered);
    }

    /**
     * Joins the loops.
     *
     * @param latch the new loop's last block, without a terminator
     * @param safe whether the new loop may run; null if it always may
     * @param resumed what each of the old header's phis is after the new loop
     * @param last what a value that the old loop passes to its exit is in the last iteration of the new one
     */
    public void finish(
            Block latch, @Nullable Value safe, List<Value> resumed, UnaryOperator<Value> last, LoopHints hints) {
        Instruction oldBranch = body.latch().terminator();
        IrBuilder builder =
                IrBuilder.folding(latch.function().module()).before(oldBranch).atEnd(latch);
        Value next = builder.binary(Opcode.ADD, index, builder.types().i64().constant(factor), Flags.NUW);
        hints.attachTo(builder.condBr(builder.compare(Predicate.NE, next, covered), header, middle));
        index.addIncoming(next, latch);
        hints.copy().attachTo(oldBranch);
        if (trips != null) {
            Block exit = Objects.requireNonNull(body.latchExit());
            Value done = after.builder().compare(Predicate.EQ, covered, trips);
            boolean mayLeave = !(done instanceof ConstantInt known && known.isZero());
            for (Instruction phi : mayLeave ? exit.phis() : List.<Instruction>of()) {
                phi.addIncoming(last.apply(phi.incomingValue(body.latch())), middle);
            }
            branch(middle, done, exit, rest);
        }
        if (safe != null) {
            branch(setup, safe, header, rest);
        }
        resume(resumed);
    }

    /** Ends a block that ends in a jump. With a constant count it still does, and the unroller sees what is left. */
    private static void branch(Block block, Value condition, Block ifTrue, Block ifFalse) {
        Instruction jump = block.terminator();
        if (condition instanceof ConstantInt known) {
            jump.setSuccessor(0, known.isZero() ? ifFalse : ifTrue);
        } else {
            IrBuilder.exact(block.function().module()).before(jump).condBr(condition, ifTrue, ifFalse);
            jump.erase();
        }
    }

    private void resume(List<Value> resumed) {
        List<Instruction> phis = body.header().phis();
        for (int i = 0; i < phis.size(); i++) {
            Instruction phi = phis.get(i);
            Instruction start = rest.prepend(Instructions.phi(phi.type()));
            for (Block source : rest.predecessors()) {
                start.addIncoming(source == middle ? resumed.get(i) : phi.incomingValue(rest), source);
            }
            phi.setOperand(phi.incomingIndex(rest), start);
            Phis.removeIfTrivial(start);
        }
    }
}
