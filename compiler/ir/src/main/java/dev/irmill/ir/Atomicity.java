package dev.irmill.ir;

/**
 * How an atomic instruction synchronizes.
 *
 * @param failureOrdering for {@code cmpxchg}; otherwise {@link Ordering#NOT_ATOMIC}
 * @param scope the {@code syncscope}; empty for the whole system
 * @param operation for {@code atomicrmw}; otherwise {@link RmwOperation#XCHG}
 */
public record Atomicity(Ordering ordering, Ordering failureOrdering, String scope, RmwOperation operation) {
    public static final Atomicity NONE = of(Ordering.NOT_ATOMIC, "");

    /** For a load, store or fence. */
    public static Atomicity of(Ordering ordering, String scope) {
        return new Atomicity(ordering, Ordering.NOT_ATOMIC, scope, RmwOperation.XCHG);
    }
}
