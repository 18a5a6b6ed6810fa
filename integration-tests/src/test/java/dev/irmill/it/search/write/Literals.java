package dev.irmill.it.search.write;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatUnit;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.Rounding;
import dev.irmill.ir.interp.Samples;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Constants that rewrites care about: the edges of a type, masks, shift counts, and relatives of earlier ones. */
final class Literals {
    private static final int REMEMBERED = 4;

    private final Dice dice;
    private final Samples samples = new Samples(List.of());
    private final List<BigInteger> drawn = new ArrayList<>();

    Literals(Dice dice) {
        this.dice = dice;
    }

    static Operand integer(Type type, long value) {
        return integer(type, BigInteger.valueOf(value));
    }

    static Operand integer(Type type, BigInteger value) {
        return splat(
                type,
                type.types()
                        .integer(type.scalarBits())
                        .constant(value)
                        .bigSigned()
                        .toString());
    }

    static Operand splat(Type type, String lane) {
        return new Operand(type, type.isVector() ? "splat (" + type.scalar() + " " + lane + ")" : lane);
    }

    static Operand zero(Type type) {
        return new Operand(type, "zeroinitializer");
    }

    /** A vector or an aggregate, from the text of each element. */
    static Operand of(Type type, IntFunction<String> element) {
        String elements = Code.listed(IntStream.range(0, (int) type.elementCount())
                .mapToObj(index -> new Operand(type.elementAt(index), element.apply(index)))
                .toList());
        if (type instanceof StructType struct) {
            return new Operand(type, struct.isPacked() ? "<{" + elements + "}>" : "{" + elements + "}");
        }
        return new Operand(type, type.isVector() ? "<" + elements + ">" : "[" + elements + "]");
    }

    /** @param holes whether parts of it may be poison or undef */
    Operand any(Type type, boolean holes) {
        if (holes && dice.oneIn(12)) {
            return new Operand(type, dice.word("poison poison undef"));
        }
        if (type.isAggregate()) {
            return of(type, index -> any(type.elementAt(index), holes).name());
        }
        String common = scalar(type.scalar());
        if (!type.isVector() || (!holes && !dice.oneIn(3))) {
            return splat(type, common);
        }
        boolean uniform = holes && dice.oneIn(2);
        return of(type, lane -> holes && dice.oneIn(5) ? "poison" : uniform ? common : scalar(type.scalar()));
    }

    private String scalar(Type type) {
        if (type instanceof FloatType real) {
            return real(real.format(), samples.real(real, dice.random).unsigned());
        }
        return integer(type, number(type.scalarBits())).name();
    }

    static String real(FloatFormat format, BigInteger bits) {
        return switch (format) {
            case HALF -> "0xH%04X".formatted(bits);
            case BFLOAT -> "0xR%04X".formatted(bits);
            case FLOAT -> "0x%016X".formatted(Double.doubleToRawLongBits(Float.intBitsToFloat(bits.intValue())));
            case DOUBLE -> "0x%016X".formatted(bits);
            case X86_FP80 -> "0xK%020X".formatted(bits);
            default -> "0xL%016X%016X".formatted(bits.longValue(), bits.shiftRight(Long.SIZE));
        };
    }

    /** A number that every format has exactly. */
    static Operand real(Type type, int value) {
        FloatFormat format = ((FloatType) type.scalar()).format();
        FloatValue converted = new FloatUnit(Rounding.NEAREST_EVEN).fromInteger(BigInteger.valueOf(value), format);
        return splat(type, real(format, converted.bits()));
    }

    BigInteger number(int width) {
        BigInteger bit = BigInteger.ONE.shiftLeft(dice.oneIn(3) ? width - 1 : dice.below(width));
        BigInteger earlier = drawn.isEmpty() ? bit : dice.pick(drawn);
        BigInteger nudge = BigInteger.valueOf(dice.between(-1, 1));
        BigInteger number = switch (dice.below(17)) {
            case 0 -> bit;
            case 1 -> bit.subtract(BigInteger.ONE);
            case 2 -> bit.negate();
            case 3, 4 -> BigInteger.valueOf(dice.below(width));
            case 5 -> BigInteger.valueOf(width).add(nudge);
            case 6 -> BigInteger.valueOf(width).subtract(earlier);
            case 7 -> earlier.add(nudge);
            case 8 -> earlier.negate().add(nudge);
            case 9 -> earlier.multiply(BigInteger.valueOf(dice.between(2, 4)));
            case 10, 11 -> BigInteger.valueOf(dice.between(-2, 10));
            case 13 -> BigInteger.valueOf(dice.number(width / 2, width - Byte.SIZE, width - Integer.SIZE));
            case 14 -> BigInteger.ONE.shiftLeft(width / 2).add(nudge);
            case 15 -> earlier.not();
            case 12 -> BigInteger.valueOf(dice.between(-128, 255));
            default -> BigInteger.valueOf(dice.random.nextLong()).multiply(bit).shiftRight(dice.below(Long.SIZE));
        };
        drawn.add(number);
        if (drawn.size() > REMEMBERED) {
            drawn.remove(0);
        }
        return number;
    }

    /** A string of so many bytes, of which many are small or at an edge. */
    String bytes(int count) {
        StringBuilder text = new StringBuilder("c\"");
        for (int written = 0; written < count; ) {
            int size = Math.min(count - written, dice.number(1, 2, 4, 4, 8, 8));
            long word = dice.oneIn(2)
                    ? dice.random.nextLong()
                    : number(size * Byte.SIZE).longValue();
            if (size >= Float.BYTES && dice.oneIn(4)) {
                double real = dice.between(-400, 400) / 8.0;
                word = size == Float.BYTES ? Float.floatToIntBits((float) real) : Double.doubleToLongBits(real);
            }
            for (int i = 0; i < size; i++, written++) {
                text.append("\\%02X".formatted(word >> (Byte.SIZE * i) & 0xff));
            }
        }
        return text + "\"";
    }
}
