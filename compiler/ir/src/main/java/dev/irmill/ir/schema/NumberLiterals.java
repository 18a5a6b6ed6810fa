package dev.irmill.ir.schema;

import dev.irmill.ir.Metadata;
import org.jspecify.annotations.Nullable;

/** The numbers in metadata's fields. Most are lines and columns, so the small ones are made once. */
public final class NumberLiterals {
    private static final int SHARED = 1 << 12;

    private Metadata.@Nullable Literal[] shared = {};

    public Metadata.Literal of(long unsigned) {
        if (unsigned < 0 || unsigned >= SHARED) {
            return new Metadata.Literal(Long.toUnsignedString(unsigned));
        }
        if (shared.length == 0) {
            shared = new Metadata.Literal[SHARED];
        }
        Metadata.Literal literal = shared[(int) unsigned];
        if (literal == null) {
            literal = new Metadata.Literal(Long.toString(unsigned));
            shared[(int) unsigned] = literal;
        }
        return literal;
    }
}
