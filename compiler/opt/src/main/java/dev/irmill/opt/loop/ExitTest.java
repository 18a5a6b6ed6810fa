package dev.irmill.opt.loop;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Steps;
import dev.irmill.opt.recurrence.Sum;
import org.jspecify.annotations.Nullable;

/** Ends a counted loop by a variable that its addresses need, if its own counter then has no more use. */
final class ExitTest {
    private ExitTest() {}

    /** Where a new variable moves on: last in the latch, but before a test that stands beside the branch. */
    static Instruction placeForSteps(LoopBody body) {
        Instruction branch = body.latch().terminator();
        Instruction previous = branch.previous();
        return previous != null && previous.is(Opcode.ICMP) ? previous : branch;
    }

    static boolean moveToAddress(Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        Sum count = body.endsOnlyAtLatch() ? evolution.backEdges() : null;
        Instruction branch = body.latch().terminator();
        if (count == null || !isOnlyCounting((Instruction) branch.operand(0), body)) {
            return false;
        }
        for (Instruction access : body.accesses()) {
            boolean plain = access.is(Opcode.LOAD) || access.is(Opcode.STORE);
            Instruction phi = plain && body.runsEachIteration(access.block())
                    ? variableOf(access.pointer(), body, context)
                    : null;
            Affine value = phi == null ? null : evolution.of(phi);
            // An address that is used in each iteration is never poison, and cannot come round to the same value.
            if (phi != null
                    && value != null
                    && value.step().isConstant()
                    && !value.isInvariant()
                    && Steps.canLoseFlags(phi, body)) {
                retest(phi, value.plus(value.step().constant()), count, body);
                context.fired(Rewrite.MOVE_EXIT_TEST);
                return true;
            }
        }
        return false;
    }

    /** Whether the test is the only use of a counter, apart from the counter's own step. */
    private static boolean isOnlyCounting(Instruction test, LoopBody body) {
        Value tested = test.operand(body.defines(test.operand(0)) ? 0 : 1);
        if (tested instanceof Instruction low && low.is(Opcode.TRUNC) && low.hasOneUse()) {
            tested = low.operand(0);
        }
        for (Instruction phi : body.header().phis()) {
            if (phi.incomingValue(body.latch()) instanceof Instruction next && (tested == phi || tested == next)) {
                boolean direct = next.operandCount() == 2 && next.operand(0) == phi;
                return direct && test.hasOneUse() && phi.useCount() + next.useCount() == 3;
            }
        }
        return false;
    }

    private static @Nullable Instruction variableOf(Value pointer, LoopBody body, PassContext context) {
        Value moving = Pointers.strip(pointer, context.layout()).base();
        if (moving instanceof Instruction gep && gep.is(Opcode.GEP) && gep.operandCount() == 2) {
            boolean indexes = !body.defines(gep.operand(0)) && context.layout().allocSize(gep.sourceType()) > 0;
            moving = indexes && gep.operand(1).type().isInt(Long.SIZE) ? gep.operand(1) : moving;
        }
        return body.isHeaderPhi(moving) ? (Instruction) moving : null;
    }

    private static void retest(Instruction phi, Affine next, Sum count, LoopBody body) {
        Steps.clearFlags(phi, body);
        Value end = new Expander(body.entering().terminator()).valueAt(next, count);
        Instruction branch = body.latch().terminator();
        Predicate predicate = branch.successor(0) == body.header() ? Predicate.NE : Predicate.EQ;
        IrBuilder builder = IrBuilder.exact(phi.function().module()).before(branch);
        branch.setOperand(0, builder.compare(predicate, phi.incomingValue(body.latch()), end));
    }
}
