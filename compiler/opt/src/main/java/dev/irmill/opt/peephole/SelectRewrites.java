package dev.irmill.opt.peephole;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.Pointers;
import org.jspecify.annotations.Nullable;

/** Selects of any type, and what their conditions say about their arms. */
final class SelectRewrites {
    private SelectRewrites() {}

    static @Nullable Value simplify(Instruction select, Simplifier simplifier) {
        Value condition = select.operand(0);
        Value ifTrue = select.operand(1);
        Value ifFalse = select.operand(2);
        if (ifTrue == ifFalse || ifFalse instanceof Poison || ifTrue instanceof Poison) {
            return simplifier.named("select-same-arms", ifTrue instanceof Poison ? ifFalse : ifTrue);
        }
        IntFacts known = simplifier.facts().of(condition);
        if (known.isConstant()) {
            return simplifier.named("select-known-condition", known.isNonZero() ? ifTrue : ifFalse);
        }
        return simplifier.canImagine() ? simplifier.named("select-equal-arms", byEquality(select, simplifier)) : null;
    }

    /** Where both arms agree whenever the compared values are equal, the arm for unequal values will always do. */
    private static @Nullable Value byEquality(Instruction select, Simplifier simplifier) {
        Instruction compare = Forms.as(select.operand(0), Opcode.ICMP);
        if (compare == null || !compare.predicate().isEquality()) {
            return null;
        }
        int equalArm = compare.predicate() == Predicate.EQ ? 1 : 2;
        Value ifEqual = select.operand(equalArm);
        Value otherwise = select.operand(3 - equalArm);
        for (int i = 0; i < 2; i++) {
            Substitution equal = substitution(compare.operand(i), compare.operand(1 - i), simplifier);
            if (equal != null && equal.exact(otherwise) == equal.refined(ifEqual)) {
                return otherwise;
            }
        }
        return null;
    }

    /** Equal pointers may belong to different objects, so only null stands in for one. */
    static @Nullable Substitution substitution(Value from, Value to, Simplifier simplifier) {
        if (from instanceof Constant || (to instanceof Constant && !Definedness.isWellDefined(to))) {
            return null;
        }
        boolean interchangeable = from.type().scalar().isInt()
                || (Forms.isZero(to)
                        && !Pointers.isNullValid(to, simplifier.facts().function()));
        return interchangeable ? new Substitution(from, to, simplifier) : null;
    }
}
