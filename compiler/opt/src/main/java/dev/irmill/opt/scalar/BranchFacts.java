package dev.irmill.opt.scalar;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Implication;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.analysis.ValueFacts;
import org.jspecify.annotations.Nullable;

/** What the branches that lead to the present block have established, during a walk down the dominator tree. */
final class BranchFacts {
    private static final int MAX_DEPTH = 4;
    private static final int MAX_COMPARES_TRIED = 6;

    /** An outcome of a compare, in the blocks that the scope dominates. Outer ones on the same value follow. */
    private record Compare(
            Instruction compare,
            boolean holds,
            Block scope,
            @Nullable Compare outer) {}

    private final Dominators dominators;
    private final @Nullable Constant[] equalTo;
    private final Block[] equalWithin;
    private final @Nullable Compare[] compares;
    private final ValueFacts values;
    private Block current;

    BranchFacts(Function function, Dominators dominators, ValueFacts values) {
        this.dominators = dominators;
        this.equalTo = new Constant[function.valueCount()];
        this.equalWithin = new Block[function.valueCount()];
        this.compares = new Compare[function.valueCount()];
        this.values = values;
        this.current = function.entry();
    }

    void enter(Block block) {
        current = block;
        Block source = block.singlePredecessor();
        if (source == null) {
            return;
        }
        Instruction end = source.terminator();
        int slot = block.predecessorSlot(0);
        if (end.opcode() == Opcode.COND_BR) {
            assume(end.operand(0), slot == 0, 0);
        } else if (end.opcode() == Opcode.SWITCH && slot > 0) {
            equate(end.operand(0), (Constant) end.operand(slot));
        }
    }

    private void assume(Value condition, boolean holds, int depth) {
        equate(condition, condition.type().types().bool(holds));
        if (!(condition instanceof Instruction instruction) || depth == MAX_DEPTH) {
            return;
        }
        Value second = Forms.secondOfLogic(instruction, holds);
        if (second != null) {
            assume(instruction.operand(0), holds, depth + 1);
            assume(second, holds, depth + 1);
        } else if (instruction.opcode() == Opcode.ICMP && isTracked(instruction.operand(0))) {
            Local left = (Local) instruction.operand(0);
            compares[left.id()] = new Compare(instruction, holds, current, innermost(left));
            // An equal pointer may point into another object, so only null is put in a pointer's place.
            Value right = instruction.operand(1);
            boolean equal = instruction.predicate() == (holds ? Predicate.EQ : Predicate.NE);
            if (equal
                    && (right instanceof ConstantInt
                            || (right instanceof ConstantZero && !Pointers.isNullValid(right, current.function())))) {
                equate(left, (Constant) right);
            }
        }
    }

    private void equate(Value value, Constant constant) {
        if (isTracked(value)) {
            equalTo[((Local) value).id()] = constant;
            equalWithin[((Local) value).id()] = current;
        }
    }

    private boolean isTracked(Value value) {
        return value instanceof Local local && local.id() < equalTo.length;
    }

    private @Nullable Compare innermost(Local value) {
        Compare fact = compares[value.id()];
        while (fact != null && !dominators.dominates(fact.scope(), current)) {
            fact = fact.outer();
        }
        compares[value.id()] = fact;
        return fact;
    }

    /** Puts constants in the place of operands that are known to equal them. Returns whether there were any. */
    boolean substitute(Instruction instruction) {
        boolean changed = false;
        for (int i = 0; i < instruction.operandCount(); i++) {
            if (instruction.operand(i) instanceof Local local && local.id() < equalTo.length) {
                Constant constant = equalTo[local.id()];
                if (constant != null && dominators.dominates(equalWithin[local.id()], current)) {
                    instruction.setOperand(i, constant);
                    changed = true;
                }
            }
        }
        return changed;
    }

    Truth decide(Instruction compare) {
        for (int side = 0; side < 2; side++) {
            Compare fact = isTracked(compare.operand(side)) ? innermost((Local) compare.operand(side)) : null;
            for (int tried = 0; fact != null && tried < MAX_COMPARES_TRIED; tried++) {
                Truth truth = Implication.of(fact.compare(), fact.holds(), compare, values);
                if (truth != Truth.UNKNOWN) {
                    return truth;
                }
                fact = fact.outer();
            }
        }
        return Truth.UNKNOWN;
    }
}
