package dev.irmill.ir.schema;

import dev.irmill.ir.CompileException;
import java.util.StringJoiner;

/** Checks and spells the argument of {@code initializes}, for both readers. */
public final class ByteRanges {
    private final StringJoiner spelling = new StringJoiner(", ");
    private long reached = Long.MIN_VALUE;

    public void add(long lower, long upper) {
        if (lower >= upper || lower <= reached) {
            throw CompileException.invalid("the ranges of 'initializes' must be in order, apart and not empty");
        }
        reached = upper;
        spelling.add("(" + lower + ", " + upper + ")");
    }

    @Override
    public String toString() {
        return spelling.toString();
    }
}
