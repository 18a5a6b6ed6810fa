package dev.irmill.opt.peephole.compare;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Range;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.arithmetic.RangeCompares;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/**
 * Solves {@code f(x) < C} and its kin for {@code x}. If {@code f} is monotonic, the inputs that give a range of results
 * are a range too, whose ends a binary search finds. No case needs a formula of its own, nor its proof.
 */
final class Preimages {
    private Preimages() {}

    static @Nullable Value combine(Instruction compare, Rewriter rewriter) {
        ConstantInt bound = Forms.number(compare.operand(1));
        if (bound == null || !(compare.operand(0) instanceof Instruction function)) {
            return null;
        }
        Range tested = Range.satisfying(compare.predicate(), bound.unsigned(), bound.width());
        Monotone monotone = Monotone.of(function, compare.predicate().isSigned());
        Range solved = monotone == null ? null : solve(monotone, tested);
        Value subject = monotone == null ? function : monotone.variable();
        ConstantInt offset = function.opcode().isIntBinary() ? offsetOf(function) : null;
        if (offset != null && (solved == null || RangeCompares.cost(solved) > 1)) {
            solved = function.opcode() == Opcode.SUB
                    ? reflected(tested, offset.signed())
                    : tested.plus(-offset.signed());
            subject = function.operand(function.opcode() == Opcode.SUB ? 1 : 0);
        }
        if (solved == null || !paysOff(function, subject, solved, rewriter)) {
            return null;
        }
        return rewriter.fired(Rewrite.COMPARE_SOLVED, RangeCompares.emit(subject, solved, rewriter.builder()));
    }

    private static @Nullable ConstantInt offsetOf(Instruction function) {
        ConstantInt number = Forms.number(function.operand(function.opcode() == Opcode.SUB ? 0 : 1));
        return switch (function.opcode()) {
            case ADD, SUB -> number;
            case XOR -> number != null && number.signed() == Bits.minSigned(number.width()) ? number : null;
            default -> null;
        };
    }

    /** The values that give one of the range when they are subtracted from a constant. */
    private static Range reflected(Range range, long constant) {
        return range.isEmpty() ? range : Range.of(range.width(), constant - range.last(), constant - range.first());
    }

    private static boolean paysOff(Instruction function, Value subject, Range solved, Rewriter rewriter) {
        int cost = RangeCompares.cost(solved);
        if (cost == 0) {
            return true;
        }
        // A counter's next value is live anyway, and comparing the old one would keep both.
        boolean keepsBothAlive = !function.hasOneUse() && !function.opcode().isCast() && subject.is(Opcode.PHI);
        boolean oddType =
                function.opcode() == Opcode.TRUNC && !rewriter.isGoodTypeChange(function.type(), subject.type());
        long bound = RangeCompares.bound(solved);
        boolean needsWideImmediate = function.opcode().isShift() && bound != (int) bound;
        if (keepsBothAlive || oddType || needsWideImmediate) {
            return false;
        }
        return cost == 1 || (function.hasOneUse() && function.opcode().isDivision());
    }

    private static @Nullable Range solve(Monotone function, Range tested) {
        if (tested.isEmpty() || tested.isFull()) {
            return null;
        }
        long low = function.rank(tested.first(), tested.width());
        long high = function.rank(tested.last(), tested.width());
        if (Bits.below(high, low)) {
            Range outside = solve(function, tested.complement());
            return outside == null ? null : outside.complement();
        }
        int width = function.variable().type().scalarBits();
        long last = Bits.mask(width);
        boolean falling = function.falling();
        long least = function.at(falling ? last : 0);
        long greatest = function.at(falling ? 0 : last);
        if (Bits.below(greatest, low) || Bits.below(high, least)) {
            return Range.empty(width);
        }
        // The search counts inputs in the direction in which the function rises.
        long from = firstReaching(function, low, last);
        boolean staysWithin = !Bits.below(high, greatest);
        long end = staysWithin ? last + 1 : firstReaching(function, high + 1, last);
        if (!staysWithin && from == end) {
            return Range.empty(width);
        }
        long firstRank = falling ? last - (end - 1) : from;
        long lastRank = falling ? last - from : end - 1;
        return Range.of(width, function.rank(firstRank, width), function.rank(lastRank, width));
    }

    private static long firstReaching(Monotone function, long target, long last) {
        long low = 0;
        long high = function.at(function.falling() ? last : 0) == target ? 0 : last;
        while (low != high) {
            long middle = low + ((high - low) >>> 1);
            if (Bits.below(function.at(function.falling() ? last - middle : middle), target)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
