package dev.irmill.ir;

import java.util.Locale;

/** The condition of a compare. A floating-point predicate's ordinal has a bit for each outcome that it accepts. */
public enum Predicate {
    F_FALSE,
    F_OEQ,
    F_OGT,
    F_OGE,
    F_OLT,
    F_OLE,
    F_ONE,
    F_ORD,
    F_UNO,
    F_UEQ,
    F_UGT,
    F_UGE,
    F_ULT,
    F_ULE,
    F_UNE,
    F_TRUE,
    EQ,
    NE,
    UGT,
    UGE,
    ULT,
    ULE,
    SGT,
    SGE,
    SLT,
    SLE;

    public static final int EQUAL = 1;
    public static final int GREATER = 2;
    public static final int LESS = 4;
    public static final int UNORDERED = 8;

    private static final Predicate[] ALL = values();

    private final String keyword = name().replace("F_", "").toLowerCase(Locale.ROOT);

    public static Predicate ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    public String keyword() {
        return keyword;
    }

    public boolean isFloat() {
        return ordinal() <= F_TRUE.ordinal();
    }

    public boolean isEquality() {
        return this == EQ || this == NE;
    }

    public boolean isSigned() {
        return ordinal() >= SGT.ordinal();
    }

    public boolean isUnsigned() {
        return ordinal() >= UGT.ordinal() && ordinal() <= ULE.ordinal();
    }

    /** The outcomes for which the compare is true: {@link #EQUAL}, {@link #GREATER} and so on. */
    public int outcomes() {
        return switch (this) {
            case EQ -> EQUAL;
            case NE -> GREATER | LESS;
            case UGT, SGT -> GREATER;
            case UGE, SGE -> GREATER | EQUAL;
            case ULT, SLT -> LESS;
            case ULE, SLE -> LESS | EQUAL;
            default -> ordinal();
        };
    }

    /** The predicate that is true exactly when this one is false. */
    public Predicate inverse() {
        return withOutcomes(outcomes() ^ (EQUAL | GREATER | LESS | (isFloat() ? UNORDERED : 0)));
    }

    /** The predicate that gives the same answer with the operands exchanged. */
    public Predicate swapped() {
        int order = outcomes() & (GREATER | LESS);
        return order == GREATER || order == LESS ? withOutcomes(outcomes() ^ (GREATER | LESS)) : this;
    }

    /** The same order with the other signedness; any other predicate is returned as it is. */
    public Predicate flipSignedness() {
        int distance = SGT.ordinal() - UGT.ordinal();
        if (isSigned()) {
            return ALL[ordinal() - distance];
        }
        return isUnsigned() ? ALL[ordinal() + distance] : this;
    }

    private Predicate withOutcomes(int outcomes) {
        if (isFloat()) {
            return ALL[outcomes];
        }
        return switch (outcomes) {
            case EQUAL -> EQ;
            case GREATER -> isSigned() ? SGT : UGT;
            case GREATER | EQUAL -> isSigned() ? SGE : UGE;
            case LESS -> isSigned() ? SLT : ULT;
            case LESS | EQUAL -> isSigned() ? SLE : ULE;
            default -> NE;
        };
    }
}
