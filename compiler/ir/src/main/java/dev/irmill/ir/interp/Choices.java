package dev.irmill.ir.interp;

import java.math.BigInteger;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** What a run does where the language leaves a choice: it keeps all answers open, or it picks one. */
final class Choices {
    private final @Nullable SplittableRandom random;

    private Choices(@Nullable SplittableRandom random) {
        this.random = random;
    }

    static Choices all() {
        return new Choices(null);
    }

    static Choices seeded(long seed) {
        return new Choices(new SplittableRandom(seed));
    }

    boolean keepsAll() {
        return random == null;
    }

    /** The value itself if all answers are kept, and else one that it stands for. */
    Scalar settle(Scalar value, int width) {
        if (random == null || value.open == 0 || value.isPoison()) {
            return value;
        }
        if (value.kind == Scalar.Kind.APPROXIMATE) {
            return Scalar.of(value.unsigned());
        }
        long picked = switch (random.nextInt(4)) {
            case 0 -> 0;
            case 1 -> -1;
            default -> random.nextLong();
        };
        if (width > Long.SIZE) {
            return Scalar.wrap(BigInteger.valueOf(picked), width);
        }
        return Scalar.of(((value.bits & ~value.open) | (picked & value.open)) & Scalar.mask(width));
    }
}
