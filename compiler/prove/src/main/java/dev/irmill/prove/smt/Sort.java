package dev.irmill.prove.smt;

/**
 * The type of an expression.
 *
 * @param width the bits of a bit vector, or of a floating-point number's encoding
 */
public record Sort(Kind kind, int width, int exponentBits) {
    public static final Sort BOOL = new Sort(Kind.BOOL, 0, 0);
    public static final Sort INT = new Sort(Kind.INT, 0, 0);
    public static final Sort REAL = new Sort(Kind.REAL, 0, 0);

    public enum Kind {
        BOOL,
        BITS,
        FLOAT,
        INT,
        REAL
    }

    public static Sort bits(int width) {
        return new Sort(Kind.BITS, width, 0);
    }

    /** @param precision the bits of the significand, the leading one included */
    public static Sort floating(int exponentBits, int precision) {
        return new Sort(Kind.FLOAT, exponentBits + precision, exponentBits);
    }

    /** As SMT-LIB spells it. */
    @Override
    public String toString() {
        return switch (kind) {
            case BOOL -> "Bool";
            case BITS -> "(_ BitVec " + width + ")";
            case FLOAT -> "(_ FloatingPoint " + exponentBits + " " + (width - exponentBits) + ")";
            case INT -> "Int";
            case REAL -> "Real";
        };
    }
}
