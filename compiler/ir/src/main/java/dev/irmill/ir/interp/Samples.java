package dev.irmill.ir.interp;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.fp.FloatUnit;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.Rounding;
import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Draws numbers that tell programs apart: the edges of each type, small ones, and those near given constants. */
public final class Samples {
    private static final double[] REALS = {0, 1, 2, 0.5, 3, 0.1, 1.5, 2.5, 10, 255, 1e10, 16_777_217};

    private final List<Constant> hints;

    /** @param hints integer and floating-point constants, such as those that a function compares with */
    public Samples(List<Constant> hints) {
        this.hints = List.copyOf(hints);
    }

    public Scalar integer(int width, SplittableRandom random) {
        BigInteger nudge = BigInteger.valueOf(random.nextLong(-1, 2));
        BigInteger value = switch (random.nextInt(10)) {
            case 0, 1 -> nudge;
            case 2, 3 -> BigInteger.valueOf(random.nextLong(Math.min(width, 40)));
            case 4 -> BigInteger.ONE.shiftLeft(width - 1).add(nudge);
            case 5 -> {
                BigInteger power = BigInteger.ONE.shiftLeft(random.nextInt(width));
                yield (random.nextInt(4) == 0 ? power.negate() : power).add(nudge);
            }
            case 6, 7 ->
                hint(random) instanceof ConstantInt near
                        ? near.bigSigned().add(nudge)
                        : BigInteger.valueOf(random.nextLong(-100, 100));
            default -> bits(width, random);
        };
        return Scalar.wrap(value, width);
    }

    /** Any number or quiet NaN. */
    public Scalar real(FloatType type, SplittableRandom random) {
        FloatFormat format = FloatSemantics.formatOf(type);
        FloatUnit unit = new FloatUnit(Rounding.NEAREST_EVEN);
        FloatValue moderate = FloatValue.of(format, random.nextDouble(0.25, 8));
        FloatValue value = switch (random.nextInt(16)) {
            case 0, 1 -> FloatValue.zero(format, false);
            case 2 -> FloatValue.infinity(format, false);
            case 3 -> FloatValue.nan(format);
            case 4 -> unit.scale(FloatValue.smallestNormal(format), -random.nextLong(format.precision()));
            case 5 -> unit.scale(FloatValue.largest(format, false), -random.nextLong(2));
            case 6 -> {
                int range = FloatValue.maxExponent(format);
                yield unit.scale(moderate, random.nextLong(-range, range));
            }
            case 7, 8 -> {
                FloatValue near = FloatValue.of(hint(random));
                yield near == null ? moderate : unit.convert(near, format);
            }
            case 9, 10 -> FloatValue.of(format, REALS[random.nextInt(REALS.length)]);
            default -> moderate;
        };
        return Scalar.of(random.nextInt(5) < 2 ? value.negate() : value);
    }

    private @Nullable Constant hint(SplittableRandom random) {
        return hints.isEmpty() ? null : hints.get(random.nextInt(hints.size()));
    }

    private static BigInteger bits(int width, SplittableRandom random) {
        byte[] bytes = new byte[width / Byte.SIZE + 1];
        random.nextBytes(bytes);
        return new BigInteger(bytes);
    }
}
