package dev.irmill.opt.analysis;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The branch conditions and assumptions seen so far in a walk in reverse post-order, filed under the values that they
 * speak of. A value with one use has nothing filed, since nobody else could ask about it.
 */
public final class Conditions {
    /** How many of a value's latest conditions are consulted: enough for nested tests, and still linear. */
    static final int MAX_CONSULTED = 8;

    private static final int MAX_DEPTH = 4;

    /** A condition that is true in all that one block dominates, and false in all that another does. */
    record Entry(
            Value condition,
            @Nullable Block whenTrue,
            @Nullable Block whenFalse,
            @Nullable Entry earlier) {}

    private final Dominators dominators;
    private @Nullable Entry[] latest = new Entry[0];

    public Conditions(Dominators dominators) {
        this.dominators = dominators;
    }

    /** Forgets all, for another walk. */
    public void clear() {
        Arrays.fill(latest, null);
    }

    /** Notes what an instruction that the walk has passed guarantees, if it is a branch or an assumption. */
    public void learnFrom(Instruction instruction) {
        if (instruction.opcode() == Opcode.COND_BR) {
            Block whenTrue = onlyReachedByOneEdge(instruction.successor(0));
            add(instruction.operand(0), whenTrue, onlyReachedByOneEdge(instruction.successor(1)), 0);
        } else if (instruction.opcode() == Opcode.CALL && instruction.intrinsic() == Intrinsic.ASSUME) {
            add(instruction.operand(0), instruction.block(), null, 0);
        }
    }

    private static @Nullable Block onlyReachedByOneEdge(Block block) {
        return block.predecessorCount() == 1 ? block : null;
    }

    private void add(Value condition, @Nullable Block whenTrue, @Nullable Block whenFalse, int depth) {
        if ((whenTrue == null && whenFalse == null) || depth > MAX_DEPTH) {
            return;
        }
        file(condition, condition, whenTrue, whenFalse);
        if (!(condition instanceof Instruction test)) {
            return;
        }
        if (test.opcode() == Opcode.FCMP || test.intrinsic() == Intrinsic.IS_FPCLASS) {
            Instruction magnitude = Forms.call(test.operand(0), Intrinsic.FABS);
            file((magnitude != null ? magnitude : test).operand(0), test, whenTrue, whenFalse);
            return;
        }
        if (test.opcode() == Opcode.ICMP || test.opcode() == Opcode.TRUNC) {
            for (int i = 0; i < test.operandCount(); i++) {
                file(test.operand(i), test, whenTrue, whenFalse);
            }
            if (test.operand(0) instanceof Instruction inner
                    && (inner.opcode() == Opcode.ADD || inner.opcode() == Opcode.AND)
                    && inner.operand(1) instanceof Constant) {
                file(inner.operand(0), test, whenTrue, whenFalse);
            }
            return;
        }
        Value inverted = Forms.notOperand(test);
        Value conjunct = Forms.secondOfLogic(test, true);
        Value disjunct = Forms.secondOfLogic(test, false);
        if (inverted != null) {
            add(inverted, /* whenTrue= */ whenFalse, /* whenFalse= */ whenTrue, depth + 1);
        } else if (conjunct != null) {
            add(test.operand(0), whenTrue, null, depth + 1);
            add(conjunct, whenTrue, null, depth + 1);
        } else if (disjunct != null) {
            add(test.operand(0), null, whenFalse, depth + 1);
            add(disjunct, null, whenFalse, depth + 1);
        }
    }

    private void file(Value subject, Value condition, @Nullable Block whenTrue, @Nullable Block whenFalse) {
        if (subject instanceof Local local && local.useCount() > 1) {
            if (local.id() >= latest.length) {
                latest = Arrays.copyOf(latest, Math.max(dominators.function().valueCount(), 2 * latest.length));
            }
            latest[local.id()] = new Entry(condition, whenTrue, whenFalse, latest[local.id()]);
        }
    }

    @Nullable
    Entry about(Value subject) {
        return subject instanceof Local local && local.id() >= 0 && local.id() < latest.length
                ? latest[local.id()]
                : null;
    }

    /** The value of an entry's condition in a block. */
    Truth valueIn(Entry entry, Block site) {
        if (entry.condition() instanceof Instruction test && test.isErased()) {
            return Truth.UNKNOWN;
        }
        Block whenTrue = entry.whenTrue();
        if (whenTrue != null && dominators.dominates(whenTrue, site)) {
            return Truth.TRUE;
        }
        Block whenFalse = entry.whenFalse();
        return whenFalse != null && dominators.dominates(whenFalse, site) ? Truth.FALSE : Truth.UNKNOWN;
    }
}
