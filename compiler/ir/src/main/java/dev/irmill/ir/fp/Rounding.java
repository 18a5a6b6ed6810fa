package dev.irmill.ir.fp;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The five rounding modes of IEEE 754. */
public enum Rounding {
    NEAREST_EVEN("round.tonearest"),
    DOWNWARD("round.downward"),
    UPWARD("round.upward"),
    TOWARD_ZERO("round.towardzero"),
    NEAREST_AWAY("round.tonearestaway");

    private final String keyword;

    Rounding(String keyword) {
        this.keyword = keyword;
    }

    /** The mode that a constrained call names; null for {@code round.dynamic}. */
    public static @Nullable Rounding named(String keyword) {
        for (Rounding rounding : values()) {
            if (rounding.keyword.equals(keyword)) {
                return rounding;
            }
        }
        return null;
    }

    /** Divides a magnitude by 2 to the given power, and rounds to an integer. */
    BigInteger shiftRight(BigInteger magnitude, int dropped, boolean negative) {
        BigInteger kept = magnitude.shiftRight(dropped);
        if (magnitude.signum() == 0 || magnitude.getLowestSetBit() >= dropped) {
            return kept;
        }
        boolean halfOrMore = magnitude.testBit(dropped - 1);
        boolean tie = magnitude.getLowestSetBit() == dropped - 1;
        boolean away = switch (this) {
            case NEAREST_EVEN -> halfOrMore && (!tie || kept.testBit(0));
            case NEAREST_AWAY -> halfOrMore;
            case DOWNWARD -> negative;
            case UPWARD -> !negative;
            case TOWARD_ZERO -> false;
        };
        return away ? kept.add(BigInteger.ONE) : kept;
    }

    /** Whether a result that is too large becomes infinite, rather than the largest finite number. */
    boolean overflowsToInfinity(boolean negative) {
        return this != TOWARD_ZERO && this != (negative ? UPWARD : DOWNWARD);
    }
}
