package dev.irmill.opt.vector;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.recurrence.LoopBody;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A phi into which each iteration folds some values, and which the loop uses for nothing else. Each lane can then keep
 * a total of its own.
 *
 * @param chain the phi and all that depends on it
 */
record Reduction(Instruction phi, Instruction result, Fold fold, Set<Instruction> chain) {
    /** Null if the phi is none. The loop's other instructions are given in order. */
    static @Nullable Reduction of(Instruction phi, List<Instruction> instructions, LoopBody body) {
        Set<Instruction> chain = new HashSet<>(Set.of(phi));
        Fold fold = null;
        int folded = 0;
        int flagsSet = 0;
        for (Instruction at : instructions) {
            int links = 0;
            int last = -1;
            for (int i = 0; i < at.operandCount(); i++) {
                if (chain.contains(at.operand(i))) {
                    links++;
                    last = i;
                }
            }
            if (links == 0) {
                continue;
            }
            if (!choosesAmongTotals(at, chain)) {
                Fold own = links == 1 ? foldInto(at, last, phi.incomingValue(body.entering())) : null;
                if (own == null || (fold != null && own != fold)) {
                    return null;
                }
                fold = own;
                flagsSet += at.is(Opcode.SELECT) ? 1 : 0;
                folded++;
            }
            chain.add(at);
        }
        for (Instruction other : body.header().phis()) {
            if (chain.contains(other.incomingValue(body.latch())) != (other == phi)) {
                return null;
            }
        }
        return fold == null || (flagsSet > 0 && flagsSet < folded)
                ? null
                : new Reduction(phi, (Instruction) phi.incomingValue(body.latch()), fold, chain);
    }

    private static boolean choosesAmongTotals(Instruction at, Set<Instruction> chain) {
        boolean select = at.is(Opcode.SELECT) && !chain.contains(at.operand(0));
        for (int i = select ? 1 : 0; i < at.operandCount(); i++) {
            if (!chain.contains(at.operand(i))) {
                return false;
            }
        }
        return select || at.is(Opcode.PHI);
    }

    /** How an instruction folds its other operands into this one. */
    private static @Nullable Fold foldInto(Instruction at, int total, Value first) {
        if (at.is(Opcode.SELECT)) {
            return total != 0 && isSetting(at.operand(3 - total), first) ? Fold.UMAX : null;
        }
        if (at.is(Opcode.SUB) || at.is(Opcode.FSUB)) {
            if (total != 0) {
                return null;
            }
            return at.is(Opcode.SUB) ? Fold.ADD : Fold.FADD;
        }
        return at.intrinsic() == Intrinsic.FMULADD && total == 2 ? Fold.FADD : Fold.of(at);
    }

    /** Whether a flag that starts at zero is set to 1. Whichever lane does that, the greatest is the answer. */
    private static boolean isSetting(Value set, Value first) {
        return set instanceof ConstantInt one && one.isOne() && first instanceof ConstantInt zero && zero.isZero();
    }

    boolean mayReorder() {
        return chain.stream().allMatch(at -> at.is(Opcode.PHI) || at.is(Opcode.SELECT) || at.has(fold.requiredFlags()));
    }
}
