package dev.irmill.prove.smt;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The identities that are applied as expressions are made. They keep addresses, path conditions and the bytes of stored
 * values small; all real reasoning is left to the solver.
 */
final class Simplifier {
    private Simplifier() {}

    static Expr simplify(Pool pool, Op op, Sort sort, List<Expr> given) {
        List<Expr> operands = op.commutes() ? ordered(given) : given;
        Expr simpler = ConstantOperations.fold(op, sort, operands);
        if (simpler == null) {
            simpler = identity(op, operands);
        }
        return simpler != null ? simpler : pool.intern(op, sort, operands, "", BigInteger.ZERO);
    }

    /** A constant goes to the right, and otherwise the older operand to the left. */
    private static List<Expr> ordered(List<Expr> operands) {
        Expr left = operands.get(0);
        Expr right = operands.get(1);
        if (right.isConstant() || (!left.isConstant() && left.id() <= right.id())) {
            return operands;
        }
        List<Expr> swapped = new ArrayList<>(operands);
        Collections.swap(swapped, 0, 1);
        return swapped;
    }

    private static @Nullable Expr identity(Op op, List<Expr> operands) {
        Expr left = operands.get(0);
        Expr right = operands.get(operands.size() - 1);
        if (op.isBitwise() && left.width() == 1) {
            Expr a = left.eq(1);
            Expr b = right.eq(1);
            return (op == Op.BIT_AND ? a.and(b) : op == Op.BIT_OR ? a.or(b) : a.ne(b)).toBits(1);
        }
        return switch (op) {
            case NOT, FNEG -> left.op() == op ? left.operand(0) : null;
            case FABS ->
                left.op() == Op.FNEG || left.op() == op ? left.operand(0).apply(op) : null;
            case AND -> and(left, right);
            case OR -> or(left, right);
            case ITE -> choice(left, operands.get(1), right);
            case EQ -> equality(left, right);
            case ULT -> below(left, right);
            case ADD -> sum(left, right);
            case SUB -> difference(left, right);
            case MUL -> right.equals(right.like(1)) ? left : right.isFalse() ? right : null;
            case UMUL_OVERFLOWS -> right.equals(right.like(1)) ? left.pool().truth(false) : null;
            case BIT_OR, BIT_XOR, SHL, LSHR, ASHR -> right.isFalse() ? left : null;
            case TRAILING_ZEROS -> isShiftedOne(left) ? exponentOf(left) : null;
            case CONCAT -> concatenation(left, right);
            default -> null;
        };
    }

    private static boolean areOpposite(Expr one, Expr other) {
        return (one.op() == Op.NOT && one.operand(0).equals(other))
                || (other.op() == Op.NOT && other.operand(0).equals(one));
    }

    private static @Nullable Expr and(Expr left, Expr right) {
        if (right.isConstant() || left.equals(right)) {
            return right.isFalse() ? right : left;
        }
        return areOpposite(left, right) ? left.pool().truth(false) : null;
    }

    private static @Nullable Expr or(Expr left, Expr right) {
        if (right.isConstant() || left.equals(right)) {
            return right.isTrue() ? right : left;
        }
        if (areOpposite(left, right)) {
            return left.pool().truth(true);
        }
        // Where both ways of a branch meet again, the condition is that of the branch.
        for (int i = 0; i < 4 && left.op() == Op.AND && right.op() == Op.AND; i++) {
            Expr shared = left.operand(i / 2);
            if (shared.equals(right.operand(i % 2)) && areOpposite(left.operand(1 - i / 2), right.operand(1 - i % 2))) {
                return shared;
            }
        }
        return null;
    }

    private static @Nullable Expr choice(Expr condition, Expr ifTrue, Expr ifFalse) {
        if (condition.isConstant() || ifTrue.equals(ifFalse)) {
            return condition.isFalse() ? ifFalse : ifTrue;
        }
        if (condition.op() == Op.NOT) {
            return condition.operand(0).pick(/* ifTrue= */ ifFalse, /* ifFalse= */ ifTrue);
        }
        if (!ifTrue.sort().equals(Sort.BOOL)) {
            return null;
        }
        if (ifTrue.isConstant()) {
            return ifTrue.isTrue() ? condition.or(ifFalse) : condition.not().and(ifFalse);
        }
        if (ifFalse.isConstant()) {
            return ifFalse.isTrue() ? condition.implies(ifTrue) : condition.and(ifTrue);
        }
        return null;
    }

    private static @Nullable Expr equality(Expr left, Expr right) {
        if (left.equals(right)) {
            return left.pool().truth(true);
        }
        if (left.sort().equals(Sort.BOOL) && right.isConstant()) {
            return right.isTrue() ? left : left.not();
        }
        if (left.sort().kind() != Sort.Kind.BITS) {
            return null;
        }
        if (left.width() == 1 && !right.isConstant() && (left.op() == Op.ITE || right.op() == Op.ITE)) {
            return left.eq(1).eq(right.eq(1));
        }
        if (right.isConstant() && left.op() == Op.ITE && hasConstantArm(left)) {
            return left.operand(0)
                    .pick(left.operand(1).eq(right), left.operand(2).eq(right));
        }
        if (right.isConstant() && left.op() == Op.CONCAT && left.operand(0).isConstant()) {
            Expr high = left.operand(0);
            Expr low = left.operand(1);
            return high.eq(right.extract(low.width(), high.width())).and(low.eq(right.extract(0, low.width())));
        }
        return base(left).equals(base(right)) ? offset(left).eq(offset(right)) : null;
    }

    /** Fewer zeros than an amount means that shifting them out loses something. */
    private static @Nullable Expr below(Expr left, Expr right) {
        if (left.equals(right) || right.isFalse()) {
            return left.pool().truth(false);
        }
        if (isShiftedOne(left) && isShiftedOne(right)) {
            Expr leftIsZero = left.operand(1).isBelow(left.width()).not();
            return right.operand(1)
                    .isBelow(left.width())
                    .and(leftIsZero.or(left.operand(1).ult(right.operand(1))));
        }
        if (left.op() != Op.TRAILING_ZEROS && left.op() != Op.LEADING_ZEROS) {
            return null;
        }
        Expr value = left.operand(0);
        Expr restored = left.op() == Op.TRAILING_ZEROS
                ? value.apply(Op.LSHR, right).apply(Op.SHL, right)
                : value.apply(Op.SHL, right).apply(Op.LSHR, right);
        return right.isBelow(right.width() + 1L).and(restored.eq(value)).not();
    }

    private static boolean isShiftedOne(Expr value) {
        return value.op() == Op.SHL && value.operand(0).equals(value.like(1));
    }

    private static Expr exponentOf(Expr shiftedOne) {
        Expr amount = shiftedOne.operand(1);
        return amount.isBelow(amount.width()).pick(amount, amount.like(amount.width()));
    }

    private static boolean hasConstantArm(Expr choice) {
        return choice.operand(1).isConstant() || choice.operand(2).isConstant();
    }

    private static boolean addsConstant(Expr sum) {
        return sum.op() == Op.ADD && sum.operand(1).isConstant();
    }

    private static Expr base(Expr sum) {
        return addsConstant(sum) ? sum.operand(0) : sum;
    }

    private static Expr offset(Expr sum) {
        return addsConstant(sum) ? sum.operand(1) : sum.like(0);
    }

    private static @Nullable Expr sum(Expr left, Expr right) {
        if (right.isConstant() && addsConstant(left)) {
            return base(left).add(offset(left).add(right));
        }
        if (left.op() == Op.SUB && left.operand(1).equals(right)) {
            return left.operand(0);
        }
        if (right.op() == Op.SUB && right.operand(1).equals(left)) {
            return right.operand(0);
        }
        return right.isFalse() ? left : null;
    }

    private static @Nullable Expr difference(Expr left, Expr right) {
        if (right.isConstant()) {
            return left.add(right.like(0).sub(right));
        }
        if (base(left).equals(base(right))) {
            return offset(left).sub(offset(right));
        }
        if (right.op() == Op.SUB && right.operand(0).equals(left)) {
            return right.operand(1);
        }
        int position = left.op() == Op.ADD ? left.operands().indexOf(right) : -1;
        return position < 0 ? null : left.operand(1 - position);
    }

    private static @Nullable Expr concatenation(Expr high, Expr low) {
        if (high.op() == Op.EXTRACT && low.op() == Op.EXTRACT && high.operand(0).equals(low.operand(0))) {
            int start = low.number().intValue();
            boolean adjacent = high.number().intValue() == start + low.width();
            return adjacent ? low.operand(0).extract(start, high.width() + low.width()) : null;
        }
        if (high.op() == Op.ITE && low.op() == Op.ITE && high.operand(0).equals(low.operand(0))) {
            return high.operand(0)
                    .pick(
                            high.operand(1).concat(low.operand(1)),
                            high.operand(2).concat(low.operand(2)));
        }
        return null;
    }

    static Expr extract(Expr whole, int low, int count) {
        if (count == whole.width()) {
            return whole;
        }
        if (whole.isConstant()) {
            return whole.pool().bits(count, whole.number().shiftRight(low));
        }
        if (whole.op() == Op.EXTRACT) {
            return extract(whole.operand(0), low + whole.number().intValue(), count);
        }
        if (whole.op() == Op.CONCAT) {
            int seam = whole.operand(1).width();
            if (low >= seam) {
                return extract(whole.operand(0), low - seam, count);
            }
            if (low + count <= seam) {
                return extract(whole.operand(1), low, count);
            }
        }
        return whole.pool().intern(Op.EXTRACT, Sort.bits(count), List.of(whole), "", BigInteger.valueOf(low));
    }
}
