package dev.irmill.x86.isa;

import dev.irmill.ir.Predicate;
import java.util.Locale;

/** What a jump, {@code setcc} or {@code cmov} tests. The first sixteen stand in the order of their encodings. */
public enum Condition {
    O,
    NO,
    B,
    AE,
    E,
    NE,
    BE,
    A,
    S,
    NS,
    P,
    NP,
    L,
    GE,
    LE,
    G,
    /** Equal and ordered, after a floating-point compare. It takes two instructions. */
    E_AND_NP,
    /** Unequal or unordered. It takes two instructions. */
    NE_OR_P;

    private static final Condition[] ALL = values();

    public static Condition ofEncoding(int encoding) {
        return ALL[encoding];
    }

    /** The condition for an integer predicate, after {@code cmp}. */
    public static Condition of(Predicate predicate) {
        return switch (predicate) {
            case EQ -> E;
            case NE -> NE;
            case UGT -> A;
            case UGE -> AE;
            case ULT -> B;
            case ULE -> BE;
            case SGT -> G;
            case SGE -> GE;
            case SLT -> L;
            case SLE -> LE;
            default -> throw new IllegalArgumentException(predicate + " is no integer predicate");
        };
    }

    public int encoding() {
        return ordinal();
    }

    public Condition inverse() {
        return ALL[ordinal() ^ 1];
    }

    public boolean isCompound() {
        return this == E_AND_NP || this == NE_OR_P;
    }

    public String suffix() {
        return name().toLowerCase(Locale.ROOT);
    }
}
