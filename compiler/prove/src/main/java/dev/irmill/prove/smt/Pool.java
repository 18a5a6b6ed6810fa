package dev.irmill.prove.smt;

import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the expressions of one problem. Equal ones are the same object, so what two programs share is seen at once. */
public final class Pool {
    private static final int REQUESTS_BETWEEN_POLLS = 4096;

    private record Key(Op op, Sort sort, List<Expr> operands, String name, BigInteger number) {}

    private final Map<Key, Expr> known = new HashMap<>();
    private final @Nullable Deadline deadline;
    private int freshCount;
    private int requests;

    public Pool() {
        this(null);
    }

    /** @param deadline after which asking for an expression may throw {@link OutOfTime} */
    public Pool(@Nullable Deadline deadline) {
        this.deadline = deadline;
    }

    public Expr truth(boolean value) {
        return constant(Sort.BOOL, value ? BigInteger.ONE : BigInteger.ZERO);
    }

    /** A bit vector, modulo 2 to the width. */
    public Expr bits(int width, BigInteger value) {
        return constant(Sort.bits(width), value.mod(BigInteger.ONE.shiftLeft(width)));
    }

    public Expr bits(int width, long value) {
        return bits(width, BigInteger.valueOf(value));
    }

    public Expr signBit(int width) {
        return bits(width, BigInteger.ONE.shiftLeft(width - 1));
    }

    public Expr constant(Sort sort, BigInteger value) {
        return intern(Op.CONSTANT, sort, List.of(), "", value);
    }

    /** A variable, or a function about which nothing is known. The same name and sorts mean the same one. */
    public Expr unknown(String name, Sort sort, Expr... operands) {
        return intern(Op.UNKNOWN, sort, List.of(operands), name, BigInteger.ZERO);
    }

    /** A variable that differs from all others. */
    public Expr fresh(String name, Sort sort) {
        return unknown(name + "!" + freshCount++, sort);
    }

    /** An operation by its name in SMT-LIB. */
    public Expr named(String name, Sort sort, Expr... operands) {
        return intern(Op.NAMED, sort, List.of(operands), name, BigInteger.ZERO);
    }

    public Expr make(Op op, Sort sort, Expr... operands) {
        return Simplifier.simplify(this, op, sort, List.of(operands));
    }

    public Expr all(Collection<Expr> conditions) {
        return conditions.stream().reduce(truth(true), Expr::and);
    }

    public Expr any(Collection<Expr> conditions) {
        return conditions.stream().reduce(truth(false), Expr::or);
    }

    Expr intern(Op op, Sort sort, List<Expr> operands, String name, BigInteger number) {
        if (++requests % REQUESTS_BETWEEN_POLLS == 0 && deadline != null && deadline.hasPassed()) {
            throw new OutOfTime();
        }
        int id = known.size();
        return known.computeIfAbsent(
                new Key(op, sort, operands, name, number), key -> new Expr(this, id, op, sort, operands, name, number));
    }

    /** How many expressions there are. */
    public int size() {
        return known.size();
    }
}
