package dev.irmill.opt.peephole.condition;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Implication;
import dev.irmill.opt.analysis.MaskCheck;
import dev.irmill.opt.analysis.Range;
import dev.irmill.opt.analysis.RangeCheck;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.arithmetic.RangeCompares;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import dev.irmill.opt.peephole.rewriter.Substitution;
import org.jspecify.annotations.Nullable;

/**
 * Conjunctions and disjunctions of two conditions, bitwise or short-circuit.
 *
 * <p>A merged compare reads only values that the first condition reads, and has no flags, so it is poison only if the
 * first is. That is what makes it right for the short-circuit forms too.
 */
public final class CompareLogic {
    private CompareLogic() {}

    /** Where one condition decides the other. */
    public static @Nullable Value simplify(Instruction logic, Simplifier simplifier) {
        boolean conjunction = Forms.secondOfLogic(logic, true) != null;
        Value second = Forms.secondOfLogic(logic, conjunction);
        if (second == null) {
            return null;
        }
        Value first = logic.operand(0);
        Constant decided = Constants.integer(logic.type(), conjunction ? 0 : 1);
        Truth ofSecond = given(first, conjunction, second, simplifier);
        if (ofSecond.isKnown()) {
            return ofSecond == Truth.of(conjunction) ? first : decided;
        }
        Truth ofFirst = given(second, conjunction, first, simplifier);
        if (ofFirst == Truth.of(!conjunction)) {
            return decided;
        }
        boolean secondIsSafe = logic.opcode() != Opcode.SELECT || Definedness.impliesPoison(second, first);
        if (!ofFirst.isKnown()
                && secondIsSafe
                && simplifier.canImagine()
                && isRedundantGuard(first, conjunction, second, simplifier)) {
            return second;
        }
        return ofFirst.isKnown() && secondIsSafe ? second : null;
    }

    private static Truth given(Value known, boolean truth, Value asked, Simplifier simplifier) {
        Truth implied = Implication.of(known, truth, asked, simplifier.facts());
        return implied.isKnown() || !simplifier.canImagine() ? implied : byEquality(known, truth, asked, simplifier);
    }

    private static Truth byEquality(Value known, boolean truth, Value asked, Simplifier simplifier) {
        Instruction compare = Forms.as(known, Opcode.ICMP);
        if (compare == null || compare.predicate() != (truth ? Predicate.EQ : Predicate.NE)) {
            return Truth.UNKNOWN;
        }
        Substitution equal = SelectRewrites.substitution(compare.operand(0), compare.operand(1), simplifier);
        ConstantInt value = equal == null ? null : Forms.integer(equal.refined(asked));
        return value == null ? Truth.UNKNOWN : Truth.of(!value.isZero());
    }

    /** Whether the second condition gives the deciding answer by itself wherever the first does. */
    private static boolean isRedundantGuard(Value first, boolean conjunction, Value second, Simplifier simplifier) {
        return byEquality(first, !conjunction, second, simplifier) == Truth.of(!conjunction)
                && Definedness.impliesPoison(second, first);
    }

    public static @Nullable Value combine(Instruction logic, Rewriter rewriter) {
        if (logic.opcode() == Opcode.XOR) {
            return Forms.isBoolean(logic) ? exclusive(logic.operand(0), logic.operand(1), rewriter) : null;
        }
        boolean conjunction = Forms.secondOfLogic(logic, true) != null;
        Value second = Forms.secondOfLogic(logic, conjunction);
        if (second == null) {
            return null;
        }
        Value first = logic.operand(0);
        Value merged = merge(first, second, conjunction, rewriter);
        merged = merged != null ? merged : acrossNested(logic, first, second, conjunction, rewriter);
        merged = merged != null ? merged : acrossNested(logic, second, first, conjunction, rewriter);
        if (merged != null) {
            return rewriter.fired(Rewrite.MERGE_COMPARES, merged);
        }
        if (logic.opcode() == Opcode.SELECT && Definedness.impliesPoison(second, first)) {
            return rewriter.fired(
                    Rewrite.LOGIC_TO_BITWISE,
                    rewriter.builder().binary(conjunction ? Opcode.AND : Opcode.OR, first, second));
        }
        return null;
    }

    /** In {@code (a && b) && c}, merges {@code c} with {@code a} or with {@code b}. */
    private static @Nullable Value acrossNested(
            Instruction outer, Value nested, Value lone, boolean conjunction, Rewriter rewriter) {
        if (!(nested instanceof Instruction inner) || !inner.hasOneUse()) {
            return null;
        }
        Value innerSecond = Forms.secondOfLogic(inner, conjunction);
        if (innerSecond == null) {
            return null;
        }
        Value left = merge(inner.operand(0), lone, conjunction, rewriter);
        Value right = innerSecond;
        if (left == null) {
            Value merged = merge(innerSecond, lone, conjunction, rewriter);
            if (merged == null) {
                return null;
            }
            boolean loneComesFirst = outer.operand(0) == lone;
            left = loneComesFirst ? merged : inner.operand(0);
            right = loneComesFirst ? inner.operand(0) : merged;
        }
        IrBuilder builder = rewriter.builder();
        if (outer.opcode() != Opcode.SELECT && inner.opcode() != Opcode.SELECT) {
            return builder.binary(outer.opcode(), left, right);
        }
        Constant decided = Constants.integer(outer.type(), conjunction ? 0 : 1);
        return conjunction ? builder.select(left, right, decided) : builder.select(left, decided, right);
    }

    private static @Nullable Value merge(Value one, Value other, boolean conjunction, Rewriter rewriter) {
        if (!(one instanceof Instruction first) || !(other instanceof Instruction second)) {
            return null;
        }
        int outcomes = outcomesOnSameOperands(first, second);
        if (outcomes >= 0) {
            int own = first.predicate().outcomes();
            return compareFor(conjunction ? own & outcomes : own | outcomes, first, second, rewriter.builder());
        }
        Value merged = mergeRanges(first, second, conjunction, rewriter.builder());
        return merged != null ? merged : mergeMasks(first, second, conjunction, rewriter.builder());
    }

    /**
     * The outcomes that the second compare accepts, in the first's order of operands; -1 if they are not comparable.
     */
    private static int outcomesOnSameOperands(Instruction first, Instruction second) {
        if (first.opcode() != Opcode.ICMP || second.opcode() != Opcode.ICMP) {
            return -1;
        }
        Predicate one = first.predicate();
        Predicate other = second.predicate();
        if (!one.isEquality() && !other.isEquality() && one.isSigned() != other.isSigned()) {
            return -1;
        }
        if (first.operand(0) == second.operand(0) && first.operand(1) == second.operand(1)) {
            return other.outcomes();
        }
        return first.operand(0) == second.operand(1) && first.operand(1) == second.operand(0)
                ? other.swapped().outcomes()
                : -1;
    }

    private static Value compareFor(int outcomes, Instruction first, Instruction second, IrBuilder builder) {
        boolean signed = first.predicate().isSigned() || second.predicate().isSigned();
        for (int ordinal = Predicate.EQ.ordinal(); ordinal <= Predicate.ULE.ordinal(); ordinal++) {
            Predicate predicate = Predicate.ofOrdinal(ordinal);
            if (predicate.outcomes() == outcomes) {
                return builder.compare(
                        signed ? predicate.flipSignedness() : predicate, first.operand(0), first.operand(1));
            }
        }
        return Constants.integer(first.type(), outcomes == 0 ? 0 : 1);
    }

    private static boolean canAfford(int cost, Instruction first, Instruction second) {
        return cost <= 1 || first.hasOneUse() || second.hasOneUse();
    }

    private static @Nullable Value mergeRanges(
            Instruction first, Instruction second, boolean conjunction, IrBuilder builder) {
        RangeCheck one = RangeCheck.of(first);
        RangeCheck other = one == null ? null : RangeCheck.of(second);
        if (one == null || other == null || one.subject() != other.subject()) {
            return null;
        }
        // A conjunction is the complement of the union of the complements.
        Range left = one.when(!conjunction);
        Range right = other.when(!conjunction);
        Range union = left.union(right);
        if (union != null) {
            Range range = conjunction ? union.complement() : union;
            return canAfford(RangeCompares.cost(range), first, second)
                    ? RangeCompares.emit(one.subject(), range, builder)
                    : null;
        }
        long bit = left.first() ^ right.first();
        boolean twins = Bits.isPowerOfTwo(bit) && (left.last() ^ right.last()) == bit && left.span() == right.span();
        if (!twins || left.wrapsUnsigned() || right.wrapsUnsigned() || !first.hasOneUse() || !second.hasOneUse()) {
            return null;
        }
        Range lower = (left.first() & bit) == 0 ? left : right;
        Value cleared = builder.binary(Opcode.AND, one.subject(), ~bit);
        return RangeCompares.emit(cleared, conjunction ? lower.complement() : lower, builder);
    }

    private static @Nullable Value mergeMasks(
            Instruction first, Instruction second, boolean conjunction, IrBuilder builder) {
        MaskCheck one = MaskCheck.of(first);
        MaskCheck other = one == null ? null : MaskCheck.of(second);
        if (one == null || other == null || one.subject() != other.subject() || !canAfford(2, first, second)) {
            return null;
        }
        MaskCheck both = one.when(conjunction).and(other.when(conjunction));
        if (both == null) {
            return null;
        }
        Value masked = builder.binary(Opcode.AND, both.subject(), both.mask());
        return builder.compare(both.equal() == conjunction ? Predicate.EQ : Predicate.NE, masked, both.bits());
    }

    private static @Nullable Value exclusive(Value one, Value other, Rewriter rewriter) {
        if (!(one instanceof Instruction first) || !(other instanceof Instruction second)) {
            return null;
        }
        int outcomes = outcomesOnSameOperands(first, second);
        if (outcomes >= 0) {
            return rewriter.fired(
                    Rewrite.MERGE_COMPARES,
                    compareFor(first.predicate().outcomes() ^ outcomes, first, second, rewriter.builder()));
        }
        RangeCheck left = RangeCheck.of(first);
        RangeCheck right = RangeCheck.of(second);
        if (left == null || right == null || left.subject() != right.subject()) {
            return null;
        }
        Range onlyLeft = left.range().intersect(right.when(false));
        Range onlyRight = right.range().intersect(left.when(false));
        Range either = onlyLeft == null || onlyRight == null ? null : onlyLeft.union(onlyRight);
        if (either == null || !canAfford(RangeCompares.cost(either), first, second)) {
            return null;
        }
        return rewriter.fired(Rewrite.MERGE_COMPARES, RangeCompares.emit(left.subject(), either, rewriter.builder()));
    }
}
