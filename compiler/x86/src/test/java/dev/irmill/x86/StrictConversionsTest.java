package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.testing.Command;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Holds constrained conversions to integers, of every pair of types, to IEEE 754: on the numbers around each edge of the
 * range, with the operand given at run time and as a constant that the optimizer sees. The oracle is exact arithmetic.
 */
class StrictConversionsTest {
    private static final List<Integer> WIDTHS = List.of(1, 7, 8, 16, 31, 32, 33, 64, 65, 128, 200);

    /** An operation, to a width, on a scalar or on each lane of a vector. */
    private record Conversion(String operation, int width, int lanes) {
        RoundingMode rounding() {
            return switch (operation) {
                case "lrint" -> RoundingMode.HALF_EVEN;
                case "lround" -> RoundingMode.HALF_UP;
                default -> RoundingMode.DOWN;
            };
        }
    }

    private record Trial(Conversion conversion, int function, BigInteger operand) {}

    @TempDir
    Path folder;

    private final StringBuilder ir = new StringBuilder();
    private int functions;

    @ParameterizedTest
    @EnumSource(value = FloatFormat.class, mode = EnumSource.Mode.EXCLUDE, names = "PPC_FP128")
    void raisesWhatIeeeSays(FloatFormat format) throws IOException {
        List<Trial> trials = new ArrayList<>();
        for (Conversion conversion : conversions()) {
            int general = define(format, conversion, null);
            List<BigInteger> operands = operands(format, conversion.width());
            for (int i = 0; i < operands.size(); i++) {
                trials.add(new Trial(conversion, general, operands.get(i)));
                if ((i + functions) % 11 == 0) {
                    trials.add(new Trial(conversion, define(format, conversion, operands.get(i)), operands.get(i)));
                }
            }
        }

        List<String> results = run(trials);

        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < trials.size(); i++) {
            String wanted = expected(format, trials.get(i));
            if (!results.get(i).equals(wanted)) {
                wrong.add(trials.get(i) + " gave " + results.get(i) + " for " + wanted);
            }
        }
        assertThat(wrong).isEmpty();
    }

    private static List<Conversion> conversions() {
        List<Conversion> all = new ArrayList<>();
        for (String operation : List.of("fptosi", "fptoui")) {
            WIDTHS.forEach(width -> all.add(new Conversion(operation, width, 1)));
            all.addAll(List.of(new Conversion(operation, 8, 4), new Conversion(operation, 32, 4)));
            all.addAll(List.of(new Conversion(operation, 32, 3), new Conversion(operation, 64, 2)));
        }
        for (String operation : List.of("lrint", "lround")) {
            all.addAll(List.of(new Conversion(operation, 32, 1), new Conversion(operation, 64, 1)));
        }
        return all;
    }

    /** Adds a function, whose operand is the constant if there is one, and returns its number. */
    private int define(FloatFormat format, Conversion conversion, BigInteger constant) {
        int lanes = conversion.lanes();
        String source = "<" + lanes + " x " + format.keyword() + ">";
        String result = "<" + lanes + " x i" + conversion.width() + ">";
        String suffix = ".v" + lanes + "i" + conversion.width() + ".v" + lanes + format.mangled();
        String call = lanes > 1 ? """
                  %one = insertelement SOURCE poison, FLOAT %x, i32 0
                  %all = shufflevector SOURCE %one, SOURCE poison, <LANES x i32> zeroinitializer
                  %converted = call RESULT NAMESUFFIX(SOURCE %all, METADATA) strictfp
                  %y = extractelement RESULT %converted, i32 1
                """ : "  %y = call INT NAME.INT.MANGLED(FLOAT %x, METADATA) strictfp\n";
        String rounding = conversion.operation().equals("lrint") ? "metadata !\"round.dynamic\", " : "";
        String operand = constant == null
                ? "load FLOAT, ptr %operand"
                : "bitcast i" + format.bits() + " " + constant + " to FLOAT";
        String text = "define void @f" + functions + "(ptr %operand, ptr %result) strictfp {\n  %x = " + operand + "\n"
                + call + "  %wide = zext INT %y to i256\n  store i256 %wide, ptr %result, align 8\n  ret void\n}\n";
        ir.append(text.replace("SOURCE", source)
                .replace("RESULT", result)
                .replace("LANES", Integer.toString(lanes))
                .replace("NAME", "@llvm.experimental.constrained." + conversion.operation())
                .replace("SUFFIX", suffix)
                .replace("METADATA", rounding + "metadata !\"fpexcept.strict\"")
                .replace("MANGLED", format.mangled())
                .replace("FLOAT", format.keyword())
                .replace("INT", "i" + conversion.width()));
        return functions++;
    }

    private List<String> run(List<Trial> trials) throws IOException {
        StringJoiner table = new StringJoiner(", ", "@conversions = constant [" + functions + " x ptr] [", "]\n");
        for (int i = 0; i < functions; i++) {
            table.add("ptr @f" + i);
        }
        IrModule module = IrReader.parse("target triple = \"x86_64-linux-gnu\"\n" + ir + table);
        Optimizer.run(module, PassList.level(2), new PassLog(), Job.UNLIMITED);
        Workbench bench = new Workbench(folder);
        Path object = bench.write(
                "conversions.o",
                Workbench.compile(module, 2, true, new PassLog()).object());
        Path program = bench.link("conversions", object, Workbench.resource("conventions/conversions.c"));

        StringBuilder input = new StringBuilder();
        for (Trial trial : trials) {
            BigInteger bits = trial.operand();
            input.append("%d %x %x\n".formatted(trial.function(), bits.shiftRight(Long.SIZE), bits.longValue()));
        }
        return Command.runWithInput(input.toString().getBytes(StandardCharsets.US_ASCII), program)
                .succeeded()
                .text()
                .lines()
                .toList();
    }

    // Numbers are made as in an interchange format. x86_fp80 gets its explicit leading bit last.

    private static int infiniteExponent(FloatFormat format) {
        return (1 << format.exponentBits()) - 1;
    }

    /** Both signs of: zero, the least, infinity, NaNs, and the neighbours of each edge by units and by halves. */
    private static List<BigInteger> operands(FloatFormat format, int width) {
        int fraction = format.precision() - 1;
        BigInteger infinity = BigInteger.valueOf(infiniteExponent(format)).shiftLeft(fraction);
        SortedSet<BigInteger> magnitudes = new TreeSet<>(List.of(BigInteger.ZERO, BigInteger.ONE, infinity));
        magnitudes.addAll(
                List.of(infinity.subtract(BigInteger.ONE), infinity.setBit(0), infinity.setBit(fraction - 1)));
        for (int exponent : List.of(-1, 0, 1, width - 1, width, fraction, 63)) {
            BigInteger power =
                    BigInteger.valueOf(exponent + infiniteExponent(format) / 2).shiftLeft(fraction);
            BigInteger half = BigInteger.ONE.shiftLeft(Math.max(0, fraction - exponent - 1));
            for (int steps = -4; steps <= 3 && power.compareTo(infinity) < 0; steps++) {
                magnitudes.add(power.add(BigInteger.valueOf(steps % 2)));
                magnitudes.add(power.add(half.multiply(BigInteger.valueOf(steps))));
            }
        }
        List<BigInteger> operands = new ArrayList<>();
        for (BigInteger magnitude : magnitudes) {
            BigInteger bits = format == FloatFormat.X86_FP80 ? withLeadingBit(magnitude) : magnitude;
            operands.addAll(List.of(bits, bits.setBit(format.bits() - 1)));
        }
        return operands;
    }

    private static BigInteger withLeadingBit(BigInteger magnitude) {
        BigInteger exponent = magnitude.shiftRight(Long.SIZE - 1);
        BigInteger bits = exponent.shiftLeft(Long.SIZE).or(lowBits(magnitude, Long.SIZE - 1));
        return exponent.signum() == 0 ? bits : bits.setBit(Long.SIZE - 1);
    }

    private static BigInteger lowBits(BigInteger value, int count) {
        return value.mod(BigInteger.ONE.shiftLeft(count));
    }

    private static String expected(FloatFormat format, Trial trial) {
        BigInteger bits = trial.operand();
        int fraction = format.precision() - 1;
        int stored = format.bits() - 1 - format.exponentBits();
        int biased = lowBits(bits.shiftRight(stored), format.exponentBits()).intValue();
        int width = trial.conversion().width();
        int exponent = biased - infiniteExponent(format) / 2;
        if (biased == infiniteExponent(format) || exponent > width) {
            return "invalid ";
        }
        BigInteger significand =
                biased == 0 ? lowBits(bits, fraction) : lowBits(bits, fraction).setBit(fraction);
        // All that lie far below one half round alike.
        int scale = Math.max(exponent, -8) - fraction;
        BigDecimal value = new BigDecimal(bits.testBit(format.bits() - 1) ? significand.negate() : significand)
                .multiply(new BigDecimal(scale < 0 ? "0.5" : "2").pow(Math.abs(scale)));
        BigDecimal rounded = value.setScale(0, trial.conversion().rounding());
        BigInteger whole = rounded.toBigInteger();
        boolean fits = trial.conversion().operation().equals("fptoui")
                ? whole.signum() >= 0 && whole.bitLength() <= width
                : whole.bitLength() < width;
        if (!fits) {
            return "invalid ";
        }
        return (rounded.compareTo(value) == 0 ? "" : "inexact ") + "%064x".formatted(lowBits(whole, width));
    }
}
