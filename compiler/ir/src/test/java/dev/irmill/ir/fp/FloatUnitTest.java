package dev.irmill.ir.fp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Predicate;
import dev.irmill.testing.Command;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FloatUnitTest {
    private static final List<FloatFormat> FORMATS =
            List.of(FloatFormat.FLOAT, FloatFormat.DOUBLE, FloatFormat.X86_FP80, FloatFormat.FP128);
    private static final List<Rounding> ROUNDINGS =
            List.of(Rounding.NEAREST_EVEN, Rounding.DOWNWARD, Rounding.UPWARD, Rounding.TOWARD_ZERO);
    private static final List<String> OPERATIONS =
            List.of("FADD FSUB FMUL FDIV FREM FMA SQRT RINT NEARBYINT FLOAT DOUBLE X86_FP80 SITOFP LRINT FCMP FCMPS"
                    .split(" "));
    private static final int CASES = 40_000;

    private final SplittableRandom random = new SplittableRandom(754);

    private record Case(FloatFormat format, String operation, Rounding rounding, FloatValue[] operands) {}

    /** The processor does float, double and x86_fp80; the C library does fp128. */
    @Test
    void resultsAndFlagsAreTheProcessors(@TempDir Path folder) throws Exception {
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs an x86-64 processor");
        Path source = Path.of(FloatUnitTest.class.getResource("processor.c").toURI());
        Path program = folder.resolve("processor");
        Command.run("gcc", "-O0", "-frounding-math", "-fsignaling-nans", "-fno-builtin", source, "-lm", "-o", program)
                .succeeded();
        List<Case> cases = Stream.generate(this::draw).limit(CASES).toList();
        StringBuilder input = new StringBuilder();
        for (Case each : cases) {
            input.append(describe(each)).append('\n');
        }

        List<String> answers = Command.runWithInput(input.toString().getBytes(StandardCharsets.US_ASCII), program)
                .succeeded()
                .text()
                .lines()
                .toList();

        List<String> faults = new ArrayList<>();
        int seen = 0;
        for (int i = 0; i < CASES && faults.size() < 10; i++) {
            BigInteger expected = new BigInteger(answers.get(i).substring(0, 32), 16);
            int flags = Integer.parseInt(answers.get(i).substring(33));
            FloatUnit unit = new FloatUnit(cases.get(i).rounding());
            if (!agrees(cases.get(i), unit, expected) || unit.raised() != flags) {
                faults.add(describe(cases.get(i)) + " gives " + answers.get(i) + "; we raise " + unit.raised());
            }
            seen |= flags;
        }
        assertThat(faults).isEmpty();
        assertThat(Integer.bitCount(seen))
                .as("kinds of exception that the cases raise")
                .isEqualTo(5);
    }

    private static String describe(Case each) {
        StringBuilder line = new StringBuilder(
                FORMATS.indexOf(each.format()) + " " + each.operation() + " " + ROUNDINGS.indexOf(each.rounding()));
        for (FloatValue operand : each.operands()) {
            line.append(' ').append(HexFormat.of().toHexDigits(operand.high()));
            line.append(HexFormat.of().toHexDigits(operand.low()));
        }
        return line.toString();
    }

    private static boolean agrees(Case each, FloatUnit unit, BigInteger expected) {
        FloatValue a = each.operands()[0];
        FloatValue b = each.operands()[1];
        return switch (each.operation()) {
            case "FLOAT", "DOUBLE", "X86_FP80" ->
                same(unit.convert(a, FloatFormat.valueOf(each.operation())), expected);
            case "SITOFP" -> same(unit.fromInteger(BigInteger.valueOf(a.low()), each.format()), expected);
            case "LRINT" -> {
                BigInteger whole = unit.toInteger(a, Long.SIZE, true, each.rounding());
                yield whole == null || whole.longValue() == expected.longValue();
            }
            case "FCMP" -> (unit.compare(a, b, false) == Predicate.EQUAL) == expected.testBit(0);
            case "FCMPS" -> (unit.compare(a, b, true) == Predicate.LESS) == expected.testBit(0);
            default -> {
                FloatOperation operation = FloatOperation.valueOf(each.operation());
                boolean nearest = each.rounding() == Rounding.NEAREST_EVEN;
                yield same(operation.apply(unit, each.operands()), expected)
                        && (!nearest || same(operation.applyQuietly(each.operands()), expected));
            }
        };
    }

    private static boolean same(FloatValue actual, BigInteger bits) {
        FloatValue expected = FloatValue.fromBits(actual.format(), bits);
        return actual.equals(expected) || (actual.is(FloatClass.QUIET_NAN) && expected.is(FloatClass.QUIET_NAN));
    }

    private Case draw() {
        FloatFormat format = FORMATS.get(random.nextInt(FORMATS.size()));
        String operation = OPERATIONS.get(random.nextInt(OPERATIONS.size()));
        FloatValue first = number(format);
        FloatValue[] operands = {first, random.nextInt(10) == 0 ? first : number(format), number(format)};
        // IEEE 754 leaves open whether zero times infinity plus a quiet NaN is invalid, and a copy converts nothing.
        boolean open = (operation.equals("FMA") && operands[2].isNaN()) || operation.equals(format.name());
        return open ? draw() : new Case(format, operation, ROUNDINGS.get(random.nextInt(ROUNDINGS.size())), operands);
    }

    /** Exponents near the ends of each format's range and near zero; fractions that are sparse, dense or random. */
    private FloatValue number(FloatFormat format) {
        int top = FloatValue.topExponent(format);
        int bias = top / 2;
        int precision = format.precision();
        int[] centers = {0, 0, top, bias, bias, bias, bias + precision, bias + 63, bias / 2, bias - 126, bias + 127};
        int near = centers[random.nextInt(centers.length)] + random.nextInt(-2, 3);
        int exponent = random.nextInt(8) == 0 ? random.nextInt(top) : Math.max(0, Math.min(top, near));
        BigInteger one = BigInteger.ONE.shiftLeft(precision - 1);
        BigInteger bit = BigInteger.ONE.shiftLeft(random.nextInt(precision - 1));
        BigInteger fraction = switch (random.nextInt(6)) {
            case 0 -> BigInteger.ZERO;
            case 1 -> bit;
            case 2 -> one.subtract(bit);
            case 3 -> one.subtract(BigInteger.ONE);
            default ->
                BigInteger.valueOf(random.nextLong())
                        .multiply(BigInteger.valueOf(random.nextLong()))
                        .mod(one);
        };
        return FloatValue.encode(format, random.nextBoolean(), exponent, exponent == 0 ? fraction : fraction.or(one));
    }

    /** No processor here has these formats or ties away from zero, so the definition of rounding is the oracle. */
    @ParameterizedTest
    @ValueSource(strings = {"HALF", "BFLOAT"})
    void eachMidpointGoesToTheRightNeighbor(FloatFormat format) {
        long largest = FloatValue.largest(format, false).low();
        for (long bits = 0; bits < largest; bits += 1 + random.nextInt(8)) {
            FloatValue below = new FloatValue(format, bits, 0);
            FloatValue above = new FloatValue(format, bits + 1, 0);
            FloatValue middle = FloatValue.of(FloatFormat.DOUBLE, (below.toDouble() + above.toDouble()) / 2);
            for (Rounding rounding : Rounding.values()) {
                FloatValue expected = switch (rounding) {
                    case NEAREST_EVEN -> bits % 2 == 0 ? below : above;
                    case NEAREST_AWAY, UPWARD -> above;
                    case DOWNWARD, TOWARD_ZERO -> below;
                };
                assertThat(new FloatUnit(rounding).convert(middle, format)).isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"HALF, 1, 3c00", "HALF, 65504, 7bff", "HALF, 65520, 7c00", "HALF, 6e-8, 1", "BFLOAT, -3, c040"})
    void narrowFormatsHaveTheirEncodings(FloatFormat format, double value, String bits) {
        assertThat(FloatValue.of(format, value).low()).isEqualTo(Long.parseLong(bits, 16));
    }

    @Test
    void elementaryFunctionsAreRoundedOnce() {
        assertThat(elementary(FloatOperation.EXP, 1, 1)).isEqualTo(Math.E);
        assertThat(elementary(FloatOperation.ACOS, -1, -1)).isEqualTo(Math.PI);
        assertThat(elementary(FloatOperation.LOG2, 1 << 29, 1)).isEqualTo(29);
        assertThat(elementary(FloatOperation.CBRT, -27, 1)).isEqualTo(-3);
        for (FloatOperation function : EnumSet.range(FloatOperation.SIN, FloatOperation.POW)) {
            for (int i = 0; i < 20; i++) {
                double x = random.nextDouble(-1, 1) * (i % 2 == 0 ? 1 : 30);
                double y = random.nextDouble(-4, 4);
                double estimate = ElementaryFunctions.estimate(function, x, y);
                double actual = elementary(function, x, y);
                boolean close = Double.isNaN(estimate)
                        ? Double.isNaN(actual)
                        : Math.abs(actual - estimate) <= 3 * Math.ulp(estimate);
                assertThat(close).as("%s(%s, %s) is %s", function, x, y, actual).isTrue();
            }
        }
    }

    private static double elementary(FloatOperation function, double x, double y) {
        FloatValue first = FloatValue.of(FloatFormat.DOUBLE, x);
        return ElementaryFunctions.evaluate(function, first, FloatValue.of(FloatFormat.DOUBLE, y))
                .toDouble();
    }
}
