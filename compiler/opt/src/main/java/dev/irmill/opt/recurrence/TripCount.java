package dev.irmill.opt.recurrence;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.ValueFacts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Solves the test at a loop's latch: the first {@code k} for which {@code start + step * k} fails to compare with an
 * invariant limit.
 *
 * <p>A step of 1 or -1 cannot jump over the limit, so the answer is exact. A larger one can, and then wraps. That is
 * ruled out by the limit's range, or by flags that make the wrapped value poison. The latter counts only in a loop that
 * nothing else can end, since only there is the branch on poison sure to come.
 */
final class TripCount {
    private static final int MAX_DEPTH = 4;

    private final Evolution evolution;
    private final LoopBody body;
    private final ValueFacts facts;

    TripCount(Evolution evolution, ValueFacts facts) {
        this.evolution = evolution;
        this.body = evolution.body();
        this.facts = facts;
    }

    @Nullable
    Sum backEdges() {
        Instruction branch = body.latch().terminator();
        if (body.latchExit() == null || !branch.operand(0).is(Opcode.ICMP)) {
            return null;
        }
        Instruction test = (Instruction) branch.operand(0);
        Predicate goesOn = branch.successor(0) == body.header()
                ? test.predicate()
                : test.predicate().inverse();
        Sum count = solve(test.operand(0), goesOn, test.operand(1));
        if (count == null && test.has(Flags.SAMESIGN) && !goesOn.isEquality()) {
            count = solve(test.operand(0), goesOn.flipSignedness(), test.operand(1));
        }
        return count;
    }

    private @Nullable Sum solve(Value moving, Predicate goesOn, Value fixed) {
        Affine counter = evolution.of(moving);
        Affine limit = evolution.of(fixed);
        if (counter == null || limit == null || counter.isInvariant() == limit.isInvariant()) {
            return null;
        }
        if (counter.isInvariant()) {
            return solve(fixed, goesOn.swapped(), moving);
        }
        long step = counter.step().constant();
        if (!counter.step().isConstant() || step != (int) step || goesOn == Predicate.EQ) {
            return null;
        }
        if (goesOn == Predicate.NE) {
            return untilEqual(moving, limit.firstNumber().minus(counter.firstNumber()), step);
        }
        boolean towardLimit = ((goesOn.outcomes() & Predicate.LESS) != 0) == (step > 0);
        return towardLimit ? untilPast(moving, counter, goesOn, fixed, limit.firstNumber()) : null;
    }

    private @Nullable Sum untilEqual(Value moving, Sum difference, long step) {
        Sum distance = difference.times(Long.signum(step));
        long stride = Math.abs(step);
        if (stride == 1 || distance.isConstant()) {
            return Long.remainderUnsigned(distance.unsigned(), stride) == 0 ? distance.dividedBy(stride) : null;
        }
        boolean mustHit = body.endsOnlyAtLatch() && (neverWraps(moving, true, 0) || neverWraps(moving, false, 0));
        return mustHit ? distance.dividedBy(stride) : null;
    }

    private @Nullable Sum untilPast(Value moving, Affine counter, Predicate goesOn, Value fixed, Sum limit) {
        boolean signed = goesOn.isSigned();
        boolean rising = counter.step().constant() > 0;
        long stride = Math.abs(counter.step().constant());
        int inclusive = (goesOn.outcomes() & Predicate.EQUAL) != 0 ? 1 : 0;
        long overshoot = stride - 1 + inclusive;
        if (overshoot > 0
                && !hasRoom(fixed, overshoot, signed, rising)
                && !(body.endsOnlyAtLatch() && neverWraps(moving, signed, 0))) {
            return null;
        }
        long direction = rising ? 1 : -1;
        Sum start = counter.firstNumber();
        Sum known = constantDistance(moving, fixed, signed);
        Sum distance = known != null
                ? Sum.of(start.type(), Math.max(0, known.constant() * direction + inclusive))
                : limit.plus(inclusive * direction)
                        .extreme(start, signed, rising)
                        .minus(start)
                        .times(direction);
        if (stride == 1) {
            return distance;
        }
        // Rounds up without a sum that could overflow.
        Sum any = distance.extreme(Sum.of(start.type(), 1), false, false);
        return distance.minus(any).dividedBy(stride).plus(any);
    }

    /** The limit less the first value, as whole numbers, if that is constant: as from {@code i} up to {@code i + 4}. */
    private @Nullable Sum constantDistance(Value moving, Value fixed, boolean signed) {
        if (!moving.type().isInt() || moving.type().scalarBits() > Integer.SIZE) {
            return null;
        }
        IntType wide = moving.type().types().i64();
        Affine counter = evolution.extended(moving, wide, signed);
        Affine limit = evolution.extended(fixed, wide, signed);
        Sum distance = counter == null || limit == null ? null : limit.start().minus(counter.start());
        boolean small = distance != null
                && Math.abs(distance.constant()) < 1L << (moving.type().scalarBits() - 1);
        return distance != null && small && distance.isConstant() ? distance : null;
    }

    /** Whether a value can go so far beyond the limit without wrapping. */
    private boolean hasRoom(Value limit, long overshoot, boolean signed, boolean rising) {
        if (!limit.type().isInt()) {
            return false;
        }
        IntFacts range = facts.of(limit);
        IntFacts all = IntFacts.unknown(range.width());
        long above = signed ? all.smax() - range.smax() : all.umax() - range.umax();
        long below = signed ? range.smin() - all.smin() : range.umin();
        return Long.compareUnsigned(rising ? above : below, overshoot) >= 0;
    }

    /** Whether the value turns to poison rather than pass from one end of its range to the other. */
    private boolean neverWraps(Value value, boolean signed, int depth) {
        if (!body.defines(value) || depth > MAX_DEPTH) {
            return !body.defines(value);
        }
        Instruction at = (Instruction) value;
        if (at.is(Opcode.PHI)) {
            List<Instruction> steps = Steps.of(at, body);
            return steps != null && steps.stream().allMatch(step -> isExactStep(step, signed));
        }
        if (at.is(Opcode.TRUNC)) {
            return Steps.isExact(at, signed) && neverWraps(at.operand(0), true, depth + 1);
        }
        return (Steps.isAddition(at) || at.is(Opcode.GEP))
                && at.operandCount() == 2
                && !body.defines(at.operand(1))
                && isExactStep(at, signed)
                && neverWraps(at.operand(0), signed, depth + 1);
    }

    /** To {@code nuw} a negative addend is a large positive one, so it promises nothing about counting down. */
    private static boolean isExactStep(Instruction step, boolean signed) {
        if (step.is(Opcode.GEP)) {
            return !signed && step.has(Flags.NUSW);
        }
        boolean small = step.operand(1) instanceof ConstantInt addend && !addend.isNegative();
        return Steps.isExact(step, signed) && (signed || small);
    }
}
