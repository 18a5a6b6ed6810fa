package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.DeadValues;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one store of the two that end both arms of a branch, if they go to the same place. What is left of the arms
 * can then often become a select, and a loop around them vectors.
 */
final class StoreSinking {
    private static final int MAX_DEPTH = 5;

    private StoreSinking() {}

    static boolean sinkInto(Block join, PassContext context) {
        if (join.predecessorCount() != 2 || join.predecessor(0) == join || join.predecessor(1) == join) {
            return false;
        }
        Instruction one = lastStore(join.predecessor(0));
        Instruction other = one == null ? null : lastStore(join.predecessor(1));
        if (one == null || other == null || !one.isSameOperation(other) || one.accessType() != other.accessType()) {
            return false;
        }
        if (one.block().singlePredecessor() != other.block().singlePredecessor()
                || !areEqual(one.pointer(), other.pointer(), 0)) {
            return false;
        }
        Instruction value = join.prepend(Instructions.phi(one.accessType()));
        value.addIncoming(one.operand(0), one.block());
        value.addIncoming(other.operand(0), other.block());
        Instruction position = join.insertionPoint();
        Instruction store =
                Instructions.store(value, merged(one.pointer(), other.pointer(), position), one.alignment());
        store.setMetadata(one.metadata().intersect(other.metadata()));
        store.insertBefore(position);
        for (Instruction old : List.of(one, other)) {
            old.erase();
            DeadValues.eraseIfDead(old.pointer());
        }
        context.fired(Rewrite.SINK_STORES);
        return true;
    }

    private static @Nullable Instruction lastStore(Block arm) {
        Instruction last = arm.terminator().previous();
        boolean plain = arm.terminator().is(Opcode.BR) && arm.singlePredecessor() != null;
        return plain && last != null && last.is(Opcode.STORE) && last.isSimpleAccess() ? last : null;
    }

    private static boolean areEqual(Value one, Value other, int depth) {
        if (one == other || depth == MAX_DEPTH) {
            return one == other;
        }
        return one instanceof Instruction left
                && other instanceof Instruction right
                && left.opcode().isPure()
                && !left.is(Opcode.FREEZE)
                && left.isSameOperation(right)
                && IntStream.range(0, left.operandCount())
                        .allMatch(i -> areEqual(left.operand(i), right.operand(i), depth + 1));
    }

    /** Computes what both arms computed once more, after them. */
    private static Value merged(Value one, Value other, Instruction position) {
        if (one == other) {
            return one;
        }
        Instruction copy = ((Instruction) one).copy();
        copy.setFlags(copy.flags() & ((Instruction) other).flags());
        for (int i = 0; i < copy.operandCount(); i++) {
            copy.setOperand(i, merged(copy.operand(i), ((Instruction) other).operand(i), position));
        }
        return copy.insertBefore(position);
    }
}
