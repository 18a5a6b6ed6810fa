package dev.irmill.ir.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Job;
import dev.irmill.ir.text.IrPrinter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that are deep or long. Past a limit they are refused by its name, and below it nothing recurses on them. */
class LimitsTest {
    private static final int MANY = 20_000;

    static List<String> tooDeep() {
        return List.of(
                "@g = external global " + "[1 x ".repeat(MANY) + "i8" + "]".repeat(MANY),
                "@g = global ptr " + "getelementptr (i8, ptr ".repeat(MANY) + "@g" + ", i8 1)".repeat(MANY),
                "!0 = " + "!{".repeat(MANY) + "}".repeat(MANY),
                lines(i -> "%t" + i + " = type { %t" + (i + 1) + " }") + "%t" + MANY + " = type {}",
                "%t0 = type {}\n" + lines(i -> "%t" + (i + 1) + " = type { %t" + i + " }"),
                "%t0 = type i8\n" + lines(i -> "%t" + (i + 1) + " = type [1 x %t" + i + "]"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("tooDeep")
    void deepTextIsPastTheNestingLimit(String text) {
        assertPast("nesting limit of 256", text.getBytes(StandardCharsets.UTF_8), Limits.DEFAULT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@g = external global [1 x [1 x [1 x [1 x i8]]]]",
                "@g = global ptr getelementptr (i8, ptr getelementptr (i16, ptr getelementptr (i32, ptr getelementptr (i64, ptr @g, i8 1), i8 1), i8 1), i8 1)"
            })
    void deepBitcodeIsPastTheNestingLimit(String text) {
        assertPast(
                "nesting limit of 3",
                Samples.bitcode(text.getBytes(StandardCharsets.UTF_8)),
                new Limits(1 << 20, 3, 64));
    }

    @Test
    void sizeAndWidthAreLimitedInBothFormats() {
        byte[] text = "@g = global i65 0".getBytes(StandardCharsets.UTF_8);
        for (byte[] module : List.of(text, Samples.bitcode(text))) {
            assertPast("module size limit of 16 bytes", module, new Limits(16, 9, 128));
            assertPast("integer width limit of 64 bits", module, new Limits(1 << 20, 9, 64));
        }
    }

    @Test
    void aShortTextCannotDescribeAnEndlessType() {
        String doubling = IntStream.range(0, 100)
                .mapToObj(i -> "%t" + (i + 1) + " = type [1 x { %t" + i + ", %t" + i + " }]\n")
                .collect(Collectors.joining());
        assertPast(
                "more parts than the limit",
                ("%t0 = type i8\n" + doubling).getBytes(StandardCharsets.UTF_8),
                Limits.DEFAULT);
    }

    @Test
    void largeNumbersAllocateNothing() {
        String text = """
                @zeros = global [1000000000000 x i8] zeroinitializer
                @lanes = global <1000000000 x i32> splat (i32 1), !note !2000000000
                define void @2000000000(i8 %2000000000) {
                  ret void
                }
                !2000000000 = !{}
                """;
        assertThat(IrPrinter.toText(IrReader.parse(text)))
                .contains("[1000000000000 x i8]", "@0(i8 %0)")
                .hasSizeLessThan(300);
    }

    @Test
    void longChainsOfMetadataAndBlocksSurviveEveryStep() {
        String text = "!head = !{!0}\n" + lines(i -> "!" + i + " = distinct !{!" + (i + 1) + "}") + "!" + MANY
                + " = !{}\n" + "define void @f() {\n" + lines(i -> "b" + i + ": br label %b" + (i + 1)) + "b" + MANY
                + ": ret void }";
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        assertThat(ReaderContract.acceptsOrDiagnoses(bytes)).isTrue();
        assertThat(ReaderContract.acceptsOrDiagnoses(Samples.bitcode(bytes))).isTrue();
    }

    private static String lines(IntFunction<String> line) {
        return IntStream.range(0, MANY).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    private static void assertPast(String limit, byte[] module, Limits limits) {
        CompileException failure =
                catchThrowableOfType(CompileException.class, () -> IrReader.read(module, limits, Job.UNLIMITED));
        assertThat(failure).hasMessageContaining(limit);
        assertThat(failure.kind()).isEqualTo(FailureKind.LIMIT);
    }
}
