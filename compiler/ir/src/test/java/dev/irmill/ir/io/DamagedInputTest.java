package dev.irmill.ir.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.text.IrPrinter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded properties: whatever is done to a module's bytes, {@link ReaderContract} holds. */
class DamagedInputTest {
    private static final String MODULES = "dev.irmill.ir.io.Samples#modules";
    private static final int TRIALS = 400;

    private final SplittableRandom random = new SplittableRandom(22);

    @ParameterizedTest
    @MethodSource(MODULES)
    void truncatedText(Path file) {
        byte[] text = Samples.bytes(file);
        assertThat(refusals(() -> Arrays.copyOf(text, random.nextInt(text.length))))
                .isPositive();
    }

    @ParameterizedTest
    @MethodSource(MODULES)
    void truncatedBitcode(Path file) {
        byte[] bitcode = Samples.bitcode(Samples.bytes(file));
        String whole = IrPrinter.toText(ReaderContract.read(bitcode));
        for (int length = 0; length < bitcode.length; length += 1 + random.nextInt(16)) {
            byte[] cut = Arrays.copyOf(bitcode, length);
            if (ReaderContract.acceptsOrDiagnoses(cut)) {
                assertThat(IrPrinter.toText(ReaderContract.read(cut))).isEqualTo(whole);
            }
        }
    }

    @ParameterizedTest
    @MethodSource({MODULES, "dev.irmill.ir.io.Samples#upgrades"})
    void textWithAWordOutOfPlace(Path file) throws IOException {
        String[] words = Files.readString(file).replaceAll("(?m)^;.*", "").split("(?<=[ \\n,()])", -1);
        int refused = refusals(() -> {
            String[] changed = words.clone();
            changed[random.nextInt(words.length)] = words[random.nextInt(words.length)];
            return String.join("", changed).getBytes(StandardCharsets.UTF_8);
        });
        assertThat(refused).isStrictlyBetween(0, TRIALS);
    }

    @ParameterizedTest
    @MethodSource(MODULES)
    void bitcodeWithAFlippedBit(Path file) {
        byte[] bitcode = Samples.bitcode(Samples.bytes(file));
        int refused = refusals(() -> {
            byte[] changed = bitcode.clone();
            changed[random.nextInt(changed.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            return changed;
        });
        assertThat(refused).isStrictlyBetween(0, TRIALS);
    }

    /** In these, one bit can make what the text has no way to say, or what only its parser would refuse. */
    @ParameterizedTest
    @ValueSource(strings = {"""
                declare void @fill(ptr initializes((0, 4), (8, 12)))
                declare void @release(ptr allocptr) allockind("free")""", """
                @variable = global i32 0, !note !0, !place !1
                @other = alias i32, ptr @variable
                declare void @nothing()
                !0 = distinct !DIAssignID()
                !1 = !{ptr getelementptr (i32, ptr @variable, i64 1)}""", """
                @chosen = ifunc void (), ptr @resolver
                define ptr @resolver() { ret ptr @chosen }""", """
                define void @cleans() personality ptr @cleans {
                  invoke void @cleans() to label %done unwind label %pad
                pad:
                  landingpad i32 cleanup
                  unreachable
                done:
                  ret void
                }""", """
                define ptr @catches() personality ptr @catches {
                  invoke ptr @catches() to label %done unwind label %dispatch
                dispatch:
                  %switch = catchswitch within none [label %handler] unwind to caller
                handler:
                  %pad = catchpad within %switch []
                  catchret from %pad to label %done
                done:
                  ret ptr null
                }"""})
    void bitcodeWithEachBitFlippedInTurn(String text) {
        byte[] bitcode = Samples.bitcode(text.getBytes(StandardCharsets.UTF_8));
        int refused = 0;
        for (int bit = 0; bit < bitcode.length * Byte.SIZE; bit++) {
            byte[] changed = bitcode.clone();
            changed[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            refused += ReaderContract.acceptsOrDiagnoses(changed) ? 0 : 1;
        }
        assertThat(refused).isStrictlyBetween(0, bitcode.length * Byte.SIZE);
    }

    /** Random encodings of each format print as text that reads back as the same bits. */
    @ParameterizedTest
    @EnumSource(FloatFormat.class)
    void floatingPointConstantsSurvivePrinting(FloatFormat format) {
        IrModule module = new IrModule();
        FloatType type = module.types().floating(format);
        for (int i = 0; i < TRIALS; i++) {
            long low = random.nextLong() >> random.nextInt(Long.SIZE) << random.nextInt(format.bits() / 2);
            module.addVariable("v" + i, type).setInitializer(type.fromBits(low, random.nextLong()));
        }
        List<GlobalVariable> again =
                ReaderContract.read(IrPrinter.print(module)).variables();
        for (int i = 0; i < TRIALS; i++) {
            ConstantFloat read = (ConstantFloat) again.get(i).initializer();
            assertThat(type.fromBits(read.lowBits(), read.highBits()))
                    .isSameAs(module.variables().get(i).initializer());
        }
    }

    private static int refusals(Supplier<byte[]> damaged) {
        int refused = 0;
        for (int i = 0; i < TRIALS; i++) {
            refused += ReaderContract.acceptsOrDiagnoses(damaged.get()) ? 0 : 1;
        }
        return refused;
    }
}
