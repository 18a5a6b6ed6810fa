package dev.irmill.prove.smt;

/** What an expression computes. Each has the meaning that SMT-LIB gives to its spelling. */
public enum Op {
    CONSTANT(""),
    /** A variable, or an uninterpreted function of its operands. */
    UNKNOWN(""),
    /** An operation of a theory that is passed to the solver by name, and never simplified. */
    NAMED(""),

    NOT("not"),
    AND("and"),
    OR("or"),
    ITE("ite"),
    EQ("="),

    ULT("bvult"),
    SLT("bvslt"),
    UMUL_OVERFLOWS("bvumulo"),
    SMUL_OVERFLOWS("bvsmulo"),
    ADD("bvadd"),
    SUB("bvsub"),
    MUL("bvmul"),
    UDIV("bvudiv"),
    SDIV("bvsdiv"),
    UREM("bvurem"),
    SREM("bvsrem"),
    SHL("bvshl"),
    LSHR("bvlshr"),
    ASHR("bvashr"),
    BIT_AND("bvand"),
    BIT_OR("bvor"),
    BIT_XOR("bvxor"),
    CONCAT("concat"),
    /** Its number is the position of its lowest bit. */
    EXTRACT(""),
    SIGN_EXTEND(""),
    /** The zeros below the lowest bit that is set. */
    TRAILING_ZEROS(""),
    /** The zeros above the highest bit that is set. */
    LEADING_ZEROS(""),

    /** The number that a bit vector encodes. */
    DECODE(""),
    /** [number, bits]: the number's encoding; or if it is a NaN the given bits, which must encode one. */
    ENCODE(""),
    FNEG("fp.neg"),
    FABS("fp.abs"),
    FADD("fp.add RNE"),
    FMUL("fp.mul RNE"),
    FDIV("fp.div RNE"),
    FMA("fp.fma RNE"),
    FSQRT("fp.sqrt RNE");

    final String spelling;

    Op(String spelling) {
        this.spelling = spelling;
    }

    /** Whether its first two operands can be exchanged. */
    boolean commutes() {
        return switch (this) {
            case AND, OR, EQ, UMUL_OVERFLOWS, SMUL_OVERFLOWS, ADD, MUL, BIT_AND, BIT_OR, BIT_XOR -> true;
            case FADD, FMUL, FMA -> true;
            default -> false;
        };
    }

    /** Whether it multiplies or divides integers, which takes a circuit of quadratic size. */
    boolean isProduct() {
        return switch (this) {
            case UMUL_OVERFLOWS, SMUL_OVERFLOWS, MUL, UDIV, SDIV, UREM, SREM -> true;
            default -> false;
        };
    }

    boolean isShift() {
        return this == SHL || this == LSHR || this == ASHR;
    }

    boolean isBitwise() {
        return this == BIT_AND || this == BIT_OR || this == BIT_XOR;
    }

    /** Whether it is floating-point arithmetic that rounds. */
    boolean rounds() {
        return ordinal() >= FADD.ordinal();
    }
}
