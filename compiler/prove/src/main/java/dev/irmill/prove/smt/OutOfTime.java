package dev.irmill.prove.smt;

/** Ends the making of expressions in a {@link Pool} whose deadline has passed. */
public final class OutOfTime extends RuntimeException {
    private static final long serialVersionUID = 1;

    OutOfTime() {
        super(null, null, false, false);
    }
}
