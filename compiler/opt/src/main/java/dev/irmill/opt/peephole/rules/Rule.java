package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Instruction;
import dev.irmill.opt.pass.RewriteName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rewrite: where the pattern matches and the guard holds, the root can be replaced by the result. */
final class Rule implements RewriteName {
    final String name;
    final String text;
    final Term.Operation pattern;
    final @Nullable Formula guard;
    final Term result;
    final int slotCount;

    /** The number of instructions that the result makes. */
    final int cost;

    /** The pattern's instructions, each before its operands. */
    final List<Term.Operation> operations = new ArrayList<>();

    /** For each slot, the slot of its user in the pattern, and how many uses the pattern accounts for. */
    private final int[] parents;

    private final int[] uses;

    /** A bit for each slot that the result mentions. */
    private int kept;

    Rule(String name, String text, Term.Operation pattern, @Nullable Formula guard, Term result, int slotCount) {
        this.name = name;
        this.text = text;
        this.pattern = pattern;
        this.guard = guard;
        this.result = result;
        this.slotCount = slotCount;
        this.parents = new int[slotCount];
        this.uses = new int[slotCount];
        survey(pattern);
        this.cost = surveyResult(result);
    }

    @Override
    public String logName() {
        return name;
    }

    private void survey(Term.Operation operation) {
        operations.add(operation);
        for (Term operand : operation.operands()) {
            if (operand instanceof Term.Operation inner) {
                parents[inner.slot()] = operation.slot();
                uses[inner.slot()]++;
                survey(inner);
            } else if (operand instanceof Term.Variable variable) {
                uses[variable.slot()]++;
            }
        }
    }

    private int surveyResult(Term term) {
        if (term instanceof Term.Variable variable) {
            kept |= 1 << variable.slot();
        }
        if (!(term instanceof Term.Operation operation)) {
            return 0;
        }
        int count = 1;
        for (Term operand : operation.operands()) {
            count += surveyResult(operand);
        }
        return count;
    }

    /** Whether the result uses the value that a slot matched. */
    boolean keeps(int slot) {
        return (kept & (1 << slot)) != 0;
    }

    /** Whether the rewrite frees as many instructions as it makes, and all that it says it must. */
    boolean paysOff(Bindings bindings) {
        int freed = 1;
        for (int i = 1; i < operations.size(); i++) {
            Term.Operation operation = operations.get(i);
            int slot = operation.slot();
            boolean onlyUsedHere = ((Instruction) bindings.get(slot)).useCount() <= uses[slot];
            if (operation.oneUse() && !onlyUsedHere) {
                return false;
            }
            if (onlyUsedHere && !keeps(slot) && (freed & (1 << parents[slot])) != 0) {
                freed |= 1 << slot;
            }
        }
        return Integer.bitCount(freed) >= cost;
    }

    /** The flags that no matched instruction lacks where the pattern marks them as optional. */
    int sharedFlags(Bindings bindings) {
        int shared = -1;
        for (int i = 0; i < operations.size(); i++) {
            Term.Operation operation = operations.get(i);
            shared &= ((Instruction) bindings.get(operation.slot())).flags() | ~operation.optionalFlags();
        }
        return shared;
    }
}
