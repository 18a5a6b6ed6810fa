package dev.irmill.opt.scalar;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a phi that repeats an earlier one: the same tests choose among the same values, as when a macro with
 * {@code ?:} is used twice. It walks the branches above both phis in step. They must form trees, whose leaves are all
 * the ways into the phis.
 */
final class Decisions {
    /** The most blocks and instructions that one comparison looks at. */
    private static final int BUDGET = 40;

    private final Dominators dominators;

    /** The latest join below a branch on each condition. */
    private final Map<Value, Block> joins = new HashMap<>();

    private int budget;
    private int arrivals;

    Decisions(Dominators dominators) {
        this.dominators = dominators;
    }

    /** Takes the phis in the dominator tree's order. Gives an equal one above, or null. */
    @Nullable
    Instruction earlierTwin(Instruction phi) {
        Block join = phi.block();
        Block head = dominators.idom(join);
        if (head == null || !head.terminator().is(Opcode.COND_BR)) {
            return null;
        }
        Block earlier = joins.get(head.terminator().operand(0));
        if (earlier == null || !dominators.dominates(earlier, head)) {
            joins.put(head.terminator().operand(0), join);
            return null;
        }
        Block earlierHead = Objects.requireNonNull(dominators.idom(earlier));
        budget = BUDGET;
        for (Instruction twin = earlier.first(); twin != null && twin.is(Opcode.PHI); twin = twin.next()) {
            arrivals = 0;
            if (twin.isSameOperation(phi)
                    && twin.flags() == phi.flags()
                    && goAlike(earlierHead, twin, head, phi)
                    && arrivals == phi.operandCount()
                    && arrivals == twin.operandCount()) {
                return twin;
            }
        }
        return null;
    }

    /** Whether each way from the two blocks brings the two phis the same value. */
    private boolean goAlike(Block one, Instruction first, Block other, Instruction second) {
        Instruction left = one.terminator();
        Instruction right = other.terminator();
        boolean branches =
                left.is(Opcode.COND_BR) && right.is(Opcode.COND_BR) && areEqual(left.operand(0), right.operand(0));
        if (--budget < 0 || !(branches || (left.is(Opcode.BR) && right.is(Opcode.BR)))) {
            return false;
        }
        for (int slot = 0; slot < left.successorCount(); slot++) {
            Block here = left.successor(slot);
            Block there = right.successor(slot);
            boolean arrived = here == first.block() && there == second.block();
            arrivals += arrived ? 1 : 0;
            boolean alike = arrived
                    ? areEqual(first.incomingValue(one), second.incomingValue(other))
                    : here != first.block()
                            && there != second.block()
                            && here.predecessorCount() == 1
                            && there.predecessorCount() == 1
                            && goAlike(here, first, there, second);
            if (!alike) {
                return false;
            }
        }
        return true;
    }

    private boolean areEqual(Value one, Value other) {
        if (one == other) {
            return !(one instanceof Undef);
        }
        if (--budget < 0 || !(one instanceof Instruction left) || !(other instanceof Instruction right)) {
            return false;
        }
        if (!left.opcode().isPure()
                || left.is(Opcode.FREEZE)
                || !left.isSameOperation(right)
                || left.flags() != right.flags()) {
            return false;
        }
        return IntStream.range(0, left.operandCount()).allMatch(i -> areEqual(left.operand(i), right.operand(i)));
    }
}
