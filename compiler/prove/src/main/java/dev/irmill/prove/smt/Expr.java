package dev.irmill.prove.smt;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An immutable node of a formula. Two of one {@link Pool} are equal only if they are the same object. */
public final class Expr {
    private final Pool pool;
    private final int id;
    private final Op op;
    private final Sort sort;
    private final List<Expr> operands;
    private final String name;
    private final BigInteger number;

    Expr(Pool pool, int id, Op op, Sort sort, List<Expr> operands, String name, BigInteger number) {
        this.pool = pool;
        this.id = id;
        this.op = op;
        this.sort = sort;
        this.operands = operands;
        this.name = name;
        this.number = number;
    }

    public Pool pool() {
        return pool;
    }

    /** Larger than those of its operands. */
    int id() {
        return id;
    }

    public Op op() {
        return op;
    }

    public Sort sort() {
        return sort;
    }

    public int width() {
        return sort.width();
    }

    public List<Expr> operands() {
        return operands;
    }

    public Expr operand(int index) {
        return operands.get(index);
    }

    String name() {
        return name;
    }

    /** A constant's value, which for a bit vector is unsigned. */
    public BigInteger number() {
        return number;
    }

    BigInteger signedNumber() {
        return number.testBit(width() - 1) ? number.subtract(BigInteger.ONE.shiftLeft(width())) : number;
    }

    public boolean isConstant() {
        return op == Op.CONSTANT;
    }

    boolean isVariable() {
        return op == Op.UNKNOWN && operands.isEmpty();
    }

    public boolean isTrue() {
        return isConstant() && number.signum() != 0;
    }

    /** Whether this is the constant false, or zero. */
    public boolean isFalse() {
        return isConstant() && number.signum() == 0;
    }

    /** The same operation on other operands. */
    Expr with(List<Expr> others) {
        if (others.equals(operands)) {
            return this;
        }
        return switch (op) {
            case UNKNOWN, NAMED -> pool.intern(op, sort, others, name, number);
            case EXTRACT -> others.get(0).extract(number.intValue(), width());
            default -> Simplifier.simplify(pool, op, sort, others);
        };
    }

    /** All that these are made of, themselves included, each after its operands. */
    public static List<Expr> partsOf(Collection<Expr> roots) {
        Set<Expr> seen = new HashSet<>(roots);
        Deque<Expr> waiting = new ArrayDeque<>(seen);
        while (!waiting.isEmpty()) {
            for (Expr operand : waiting.pop().operands) {
                if (seen.add(operand)) {
                    waiting.push(operand);
                }
            }
        }
        return seen.stream().sorted(Comparator.comparingInt(Expr::id)).toList();
    }

    public List<Expr> parts() {
        return partsOf(List.of(this));
    }

    public Expr not() {
        return sort.equals(Sort.BOOL) ? pool.make(Op.NOT, sort, this) : xor(like(-1));
    }

    public Expr and(Expr other) {
        return apply(sort.equals(Sort.BOOL) ? Op.AND : Op.BIT_AND, other);
    }

    public Expr or(Expr other) {
        return apply(sort.equals(Sort.BOOL) ? Op.OR : Op.BIT_OR, other);
    }

    public Expr xor(Expr other) {
        return apply(Op.BIT_XOR, other);
    }

    public Expr implies(Expr other) {
        return not().or(other);
    }

    /** One or the other, as this condition says. */
    public Expr pick(Expr ifTrue, Expr ifFalse) {
        return pool.make(Op.ITE, ifTrue.sort, this, ifTrue, ifFalse);
    }

    /** This condition as a bit vector that is 0 or 1. */
    public Expr toBits(int width) {
        return pick(pool.bits(width, 1), pool.bits(width, 0));
    }

    /** An operation whose result has this one's sort. */
    public Expr apply(Op operation, Expr other) {
        return pool.make(operation, sort, this, other);
    }

    public Expr apply(Op operation) {
        return pool.make(operation, sort, this);
    }

    public Expr test(Op relation, Expr other) {
        return pool.make(relation, Sort.BOOL, this, other);
    }

    public Expr eq(Expr other) {
        return test(Op.EQ, other);
    }

    public Expr ne(Expr other) {
        return eq(other).not();
    }

    public Expr eq(long value) {
        return eq(like(value));
    }

    public Expr ult(Expr other) {
        return test(Op.ULT, other);
    }

    public Expr ule(Expr other) {
        return other.ult(this).not();
    }

    public Expr slt(Expr other) {
        return test(Op.SLT, other);
    }

    public Expr isNegative() {
        return slt(like(0));
    }

    /** Whether this bit vector is below a number, which its width need not hold. */
    public Expr isBelow(long limit) {
        return BigInteger.valueOf(limit).bitLength() > width() ? pool.truth(true) : ult(like(limit));
    }

    /** A constant of this bit vector's width. */
    public Expr like(long value) {
        return pool.bits(width(), value);
    }

    public Expr add(Expr other) {
        return apply(Op.ADD, other);
    }

    public Expr add(long value) {
        return add(like(value));
    }

    public Expr sub(Expr other) {
        return apply(Op.SUB, other);
    }

    /** So many bits from this position up. */
    public Expr extract(int low, int count) {
        return Simplifier.extract(this, low, count);
    }

    public Expr bit(int position) {
        return extract(position, 1).eq(1);
    }

    /** These bits above the others. */
    public Expr concat(Expr low) {
        return pool.make(Op.CONCAT, Sort.bits(width() + low.width()), this, low);
    }

    /** Truncated, or extended with zeros or with the sign. */
    public Expr resize(int to, boolean signed) {
        if (to <= width()) {
            return extract(0, to);
        }
        return signed
                ? pool.make(Op.SIGN_EXTEND, Sort.bits(to), this)
                : pool.bits(to - width(), 0).concat(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return id;
    }
}
