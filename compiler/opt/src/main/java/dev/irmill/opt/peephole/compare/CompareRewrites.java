package dev.irmill.opt.peephole.compare;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.Orderings;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.access.PointerArithmetic;
import dev.irmill.opt.peephole.arithmetic.IntrinsicRewrites;
import dev.irmill.opt.peephole.arithmetic.OverflowChecks;
import dev.irmill.opt.peephole.bits.Inversion;
import dev.irmill.opt.peephole.call.StringCalls;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import org.jspecify.annotations.Nullable;

/** Integer and pointer compares whose answer follows from what is known of their operands. */
public final class CompareRewrites {
    private CompareRewrites() {}

    public static @Nullable Value simplify(Instruction compare, Simplifier simplifier) {
        ValueFacts facts = simplifier.facts();
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        Truth truth = Orderings.decide(compare.predicate(), left, right, facts);
        if (!truth.isKnown() && left.type().isPointer()) {
            truth = ofAddresses(compare.predicate(), left, right, simplifier.layout());
        }
        if (truth.isKnown()) {
            return simplifier.fired(Rewrite.COMPARE_KNOWN, truth.toConstant(compare.type()));
        }
        return simplifier.fired(
                Rewrite.COMPARE_DOMINATED, facts.decidedByConditions(compare).toConstant(compare.type()));
    }

    private static Truth ofAddresses(Predicate predicate, Value left, Value right, DataLayout layout) {
        if (right instanceof ConstantZero || predicate.isSigned()) {
            return Truth.UNKNOWN;
        }
        Pointers.Displaced first = Pointers.strip(left, layout);
        Pointers.Displaced second = Pointers.strip(right, layout);
        if (first.base() == second.base()) {
            boolean ordered = (first.flags() & second.flags() & Flags.INBOUNDS) == Flags.INBOUNDS;
            if (first.offset() == second.offset()) {
                return Truth.ofOutcomes(predicate, Predicate.EQUAL);
            }
            int order = first.offset() < second.offset() ? Predicate.LESS : Predicate.GREATER;
            return Truth.ofOutcomes(predicate, ordered ? order : Predicate.LESS | Predicate.GREATER);
        }
        // Two allocas may share a slot if their lifetimes do not overlap, but then no program can rely on either
        // answer.
        boolean oneOnStack = first.base().is(Opcode.ALLOCA) || second.base().is(Opcode.ALLOCA);
        boolean apart = oneOnStack && isInside(first, layout) && isInside(second, layout);
        return apart ? Truth.ofOutcomes(predicate, Predicate.LESS | Predicate.GREATER) : Truth.UNKNOWN;
    }

    private static boolean isInside(Pointers.Displaced pointer, DataLayout layout) {
        if (pointer.base() instanceof Instruction alloca
                && (alloca.isErased() || !alloca.block().isEntry())) {
            return false;
        }
        return pointer.offset() >= 0 && pointer.offset() < Pointers.objectSize(pointer.base(), layout);
    }

    public static @Nullable Value combine(Instruction compare, Rewriter rewriter) {
        Value result = Preimages.combine(compare, rewriter);
        result = result != null ? result : asEquality(compare, rewriter);
        result = result != null ? result : PointerArithmetic.combineCompare(compare, rewriter);
        result = result != null ? result : IntrinsicRewrites.combineCompare(compare, rewriter);
        result = result != null ? result : OverflowChecks.combineCompare(compare, rewriter);
        result = result != null ? result : TableCompares.combine(compare, rewriter);
        result = result != null ? result : ofDifference(compare, rewriter);
        result = result != null ? result : StringCalls.combineCompare(compare, rewriter);
        return result != null ? result : Inversion.combine(compare, rewriter);
    }

    /** An order that only one possible value satisfies, or only one fails, is an equality. A sign test stays. */
    private static @Nullable Value asEquality(Instruction compare, Rewriter rewriter) {
        ConstantInt bound = Forms.number(compare.operand(1));
        Predicate predicate = compare.predicate();
        if (bound == null
                || predicate.isEquality()
                || (predicate.isSigned() && (bound.isZero() || bound.isAllOnes()))) {
            return null;
        }
        IntFacts known = rewriter.facts().of(compare.operand(0));
        IntFacts limit = rewriter.facts().of(bound);
        for (int i = 0; i < 2 && !known.isUnknown(); i++) {
            Predicate order = i == 0 ? predicate : predicate.inverse();
            IntFacts side = known.given(order, limit);
            // Facts only rule values out: the one that is left need not be on this side of the bound.
            if (side.isConstant() && (side.outcomes(limit, order.isSigned()) & order.outcomes()) != 0) {
                Value equality = rewriter.builder()
                        .compare(i == 0 ? Predicate.EQ : Predicate.NE, compare.operand(0), side.ones());
                return rewriter.fired(Rewrite.COMPARE_ONE_VALUE, equality);
            }
        }
        return null;
    }

    /** Compares the operands of a difference that stays, unless one is a loop's variable, which should die with it. */
    private static @Nullable Value ofDifference(Instruction compare, Rewriter rewriter) {
        Instruction sub = Forms.as(compare.operand(0), Opcode.SUB);
        if (sub == null
                || !compare.predicate().isEquality()
                || !Forms.isZero(compare.operand(1))
                || sub.operand(0).is(Opcode.PHI)) {
            return null;
        }
        return rewriter.fired(
                Rewrite.COMPARE_SUB_ZERO,
                rewriter.builder().compare(compare.predicate(), sub.operand(0), sub.operand(1)));
    }
}
